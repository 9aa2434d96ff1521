package dev.credence.internal.schema;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.MessageOptions;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns the text of a {@code .proto} file, which is what a registry holds, into the descriptor that
 * Protobuf's library takes. Options and services do not change how a record is read, so they are
 * left out.
 */
final class ProtoText {
  private static final Pattern MAP = Pattern.compile("map<\\s*(\\S+?)\\s*,\\s*(\\S+?)\\s*>");
  private static final Pattern SCALAR =
      Pattern.compile("double|float|bool|string|bytes|([us]?int|s?fixed)(32|64)");

  private final boolean proto3;

  private ProtoText(boolean proto3) {
    this.proto3 = proto3;
  }

  /** Throws {@link IllegalArgumentException} for a text that is no such file. */
  static FileDescriptorProto parse(String name, String text) {
    ProtoFileElement parsed;
    try {
      parsed = ProtoParser.Companion.parse(Location.get(name), text);
    } catch (IllegalStateException e) {
      throw new IllegalArgumentException("it is not a Protobuf schema: " + e.getMessage(), e);
    }
    ProtoText converter = new ProtoText(parsed.getSyntax() == Syntax.PROTO_3);
    FileDescriptorProto.Builder file =
        FileDescriptorProto.newBuilder()
            .setName(name)
            .setSyntax(converter.proto3 ? "proto3" : "proto2")
            .setPackage(requireNonNullElse(parsed.getPackageName(), ""))
            .addAllDependency(parsed.getImports());
    parsed
        .getPublicImports()
        .forEach(imported ->
            file.addPublicDependency(file.getDependencyCount()).addDependency(imported));
    converter.addTypes(parsed.getTypes(), file::addMessageType, file::addEnumType);
    return file.build();
  }

  private void addTypes(
      List<TypeElement> types,
      Consumer<DescriptorProto> messages,
      Consumer<EnumDescriptorProto> enums) {
    for (TypeElement type : types) {
      if (type instanceof MessageElement message) {
        messages.accept(message(message));
      } else if (type instanceof EnumElement symbols) {
        EnumDescriptorProto.Builder built =
            EnumDescriptorProto.newBuilder().setName(symbols.getName());
        symbols
            .getConstants()
            .forEach(constant ->
                built.addValueBuilder().setName(constant.getName()).setNumber(constant.getTag()));
        enums.accept(built.build());
      }
    }
  }

  private DescriptorProto message(MessageElement parsed) {
    DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(parsed.getName());
    // Some registries spell a map out as its entries, with or without the option that says so.
    if (parsed.getName().endsWith("Entry")
        && parsed.getFields().stream()
            .map(field -> field.getName() + field.getTag())
            .toList()
            .equals(List.of("key1", "value2"))) {
      message.setOptions(MessageOptions.newBuilder().setMapEntry(true));
    }
    addTypes(parsed.getNestedTypes(), message::addNestedType, message::addEnumType);
    for (OneOfElement oneOf : parsed.getOneOfs()) {
      oneOf
          .getFields()
          .forEach(field -> add(field, message).setOneofIndex(message.getOneofDeclCount()));
      message.addOneofDeclBuilder().setName(oneOf.getName());
    }
    for (FieldElement field : parsed.getFields()) {
      FieldDescriptorProto.Builder added = add(field, message);
      // This is how a descriptor says that a field of proto3 is written even when it is the
      // default.
      if (proto3 && field.getLabel() == Field.Label.OPTIONAL) {
        added.setProto3Optional(true).setOneofIndex(message.getOneofDeclCount());
        message.addOneofDeclBuilder().setName("_" + field.getName());
      }
    }
    return message.build();
  }

  private static FieldDescriptorProto.Builder add(
      FieldElement parsed, DescriptorProto.Builder message) {
    String type = parsed.getType();
    Matcher map = MAP.matcher(type);
    if (map.matches()) {
      type = "Field" + parsed.getTag() + "Entry";
      DescriptorProto.Builder entry =
          message
              .addNestedTypeBuilder()
              .setName(type)
              .setOptions(MessageOptions.newBuilder().setMapEntry(true));
      add("key", 1, map.group(1), entry);
      add("value", 2, map.group(2), entry);
    }
    FieldDescriptorProto.Builder field = add(parsed.getName(), parsed.getTag(), type, message);
    Optional.ofNullable(parsed.getDefaultValue()).ifPresent(field::setDefaultValue);
    Optional.ofNullable(parsed.getJsonName()).ifPresent(field::setJsonName);
    return map.matches() || parsed.getLabel() == Field.Label.REPEATED
        ? field.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED)
        : field;
  }

  private static FieldDescriptorProto.Builder add(
      String name, int number, String type, DescriptorProto.Builder message) {
    FieldDescriptorProto.Builder field =
        message
            .addFieldBuilder()
            .setName(name)
            .setNumber(number)
            .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
    return SCALAR.matcher(type).matches()
        ? field.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
        : field.setTypeName(type);
  }
}
