package dev.credence.internal.attribution;

import dev.credence.internal.ingest.TrialEvent;
import dev.credence.internal.ingest.TrialIds;
import dev.credence.internal.storage.NewerFormat;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;

/** What a block of the {@link TrialStore} holds for one id. */
sealed interface BlockEntry {
  String id();

  void write(Packer out);

  /** Says that the id has a row of its own, from which something expires with this block. */
  record Reference(String id) implements BlockEntry {
    private static final int KIND = 0;

    @Override
    public void write(Packer out) {
      TrialIds.write(id, out).oneByte(KIND);
    }
  }

  /** The first event with its id. */
  record LoneTrial(TrialEvent trial) implements BlockEntry {
    private static final int KIND = 1;

    @Override
    public String id() {
      return trial.id();
    }

    @Override
    public void write(Packer out) {
      trial.write(TrialIds.write(trial.id(), out).oneByte(KIND));
    }
  }

  /** The first state of the id's {@link TrialRow}, which supersedes its lone trial. */
  @SuppressWarnings("ArrayRecordComponent")
  record FirstRow(String id, byte[] row) implements BlockEntry {
    private static final int KIND = 2;

    @Override
    public void write(Packer out) {
      TrialIds.write(id, out).oneByte(KIND).block(row);
    }
  }

  static BlockEntry read(Unpacker in) {
    String id = TrialIds.read(in);
    return switch (in.oneByte()) {
      case Reference.KIND -> new Reference(id);
      case LoneTrial.KIND -> new LoneTrial(TrialEvent.read(id, in));
      case FirstRow.KIND -> new FirstRow(id, in.block());
      default -> throw new NewerFormat("a kind of entry in a block of trials");
    };
  }
}
