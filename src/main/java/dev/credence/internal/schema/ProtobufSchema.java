package dev.credence.internal.schema;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.WrappersProto;
import dev.credence.internal.fields.FieldValues;
import dev.credence.message.BadInput;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Protobuf file, and the message in it that the records have unless each says its own. */
final class ProtobufSchema implements BinarySchema {
  /** A registry does not hold these, since every Protobuf library has them. */
  private static final List<FileDescriptor> BUILT_IN =
      List.of(
          TimestampProto.getDescriptor(),
          WrappersProto.getDescriptor(),
          DurationProto.getDescriptor(),
          StructProto.getDescriptor());

  private final FileDescriptor file;
  private final @Nullable Descriptor onlyMessage;

  private ProtobufSchema(FileDescriptor file, @Nullable Descriptor onlyMessage) {
    this.file = file;
    this.onlyMessage = onlyMessage;
  }

  /** Takes the text of a registered file, and those of its imports by name. */
  static ProtobufSchema ofText(String text, Map<String, String> imports) {
    Map<String, FileDescriptorProto> files = new HashMap<>();
    imports.forEach((name, imported) -> files.put(name, ProtoText.parse(name, imported)));
    return new ProtobufSchema(link(ProtoText.parse("", text), files, new HashMap<>()), null);
  }

  static ProtobufSchema ofDescriptorSet(byte[] set, String message) {
    Map<String, FileDescriptorProto> files = new HashMap<>();
    try {
      FileDescriptorSet.parseFrom(set)
          .getFileList()
          .forEach(file -> files.put(file.getName(), file));
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException(
          "it is not a descriptor set; make one with protoc --include_imports --descriptor_set_out",
          e);
    }
    Map<String, FileDescriptor> linked = new HashMap<>();
    List<Descriptor> all =
        List.copyOf(files.values()).stream()
            .flatMap(file -> withNested(link(file, files, linked).getMessageTypes()))
            .toList();
    List<Descriptor> named =
        all.stream().filter(type -> type.getFullName().equals(message)).toList();
    if (named.isEmpty()) {
      throw new IllegalArgumentException(
          "it has no message %s; its messages are %s"
              .formatted(
                  BadInput.quote(message),
                  all.stream()
                      .map(Descriptor::getFullName)
                      .sorted()
                      .limit(40)
                      .collect(Collectors.joining(", "))));
    }
    return new ProtobufSchema(named.getFirst().getFile(), named.getFirst());
  }

  private static Stream<Descriptor> withNested(List<Descriptor> types) {
    return types.stream()
        .flatMap(type -> Stream.concat(Stream.of(type), withNested(type.getNestedTypes())));
  }

  /** An import that is not to be had, such as one of options, leaves its types empty. */
  private static FileDescriptor link(
      FileDescriptorProto file,
      Map<String, FileDescriptorProto> unlinked,
      Map<String, FileDescriptor> linked) {
    if (!linked.containsKey(file.getName())) {
      // Taking the file out ends a circle of imports.
      unlinked.remove(file.getName());
      for (String name : file.getDependencyList()) {
        FileDescriptorProto imported = unlinked.get(name);
        if (imported != null) {
          link(imported, unlinked, linked);
        }
      }
      try {
        linked.put(
            file.getName(),
            FileDescriptor.buildFrom(
                file,
                Stream.concat(BUILT_IN.stream(), linked.values().stream())
                    .toArray(FileDescriptor[]::new),
                true));
      } catch (DescriptorValidationException e) {
        throw new IllegalArgumentException("it is not a Protobuf schema: " + e.getMessage(), e);
      }
    }
    return requireNonNull(linked.get(file.getName()));
  }

  @Override
  public Decoder decoderFor(FieldValues values) {
    return new ProtobufDecoder(this, values);
  }

  /**
   * Reads which message follows. In a registry's framing that is a list of indexes, where none
   * stands for the first message.
   */
  Descriptor messageAt(CodedInputStream in) throws IOException {
    if (onlyMessage != null) {
      return onlyMessage;
    }
    int indexes = in.readSInt32();
    Descriptor message = file.getMessageTypes().get(indexes == 0 ? 0 : in.readSInt32());
    for (int i = 1; i < indexes; i++) {
      message = message.getNestedTypes().get(in.readSInt32());
    }
    return message;
  }

  @Override
  public List<String> pointers(byte[] value, int from) {
    try {
      return pointers(
              messageAt(CodedInputStream.newInstance(value, from, value.length - from)), "", 0)
          .toList();
    } catch (IOException | IndexOutOfBoundsException e) {
      return List.of();
    }
  }

  private static Stream<String> pointers(Descriptor message, String at, int depth) {
    return message.getFields().stream()
        .flatMap(field -> {
          String own = at + "/" + field.getName();
          boolean hasInside =
              field.getJavaType() == FieldDescriptor.JavaType.MESSAGE && depth < DEEPEST_LISTED;
          return Stream.concat(
              Stream.of(own),
              hasInside
                  ? pointers(
                      field.getMessageType(), field.isRepeated() ? own + "/0" : own, depth + 1)
                  : Stream.empty());
        });
  }
}
