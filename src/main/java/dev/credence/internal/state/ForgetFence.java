package dev.credence.internal.state;

import dev.credence.internal.ingest.AttributedChange;
import dev.credence.internal.ingest.Change;
import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.Table;
import dev.credence.internal.storage.Unpacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps out the trials that a forget has overtaken, with no need to compare clocks.
 *
 * <p>A forget comes straight to its shard, and also goes to every attributor, in order with the
 * trials. Each attributor confirms it, in order with its deltas. So what an attributor sends for
 * the key between the forget and its confirmation belongs to trials that were forgotten.
 */
final class ForgetFence {
  private final Table table;
  private final int attributors;

  /** How many rows there are. Nearly always there are none, and then a delta needs no lookup. */
  private long rows;

  ForgetFence(Table table, int attributors) {
    this.table = table;
    this.attributors = attributors;
    byte[] stored = table.get(Section.FENCES.key());
    rows = stored == null ? 0 : new Unpacker(Format.FENCE, stored).number();
  }

  /** Starts to wait for the confirmations of the forgets among changes that came straight here. */
  void raiseFor(List<Change> changes) {
    for (Change change : changes) {
      if (change instanceof Change.Deletion forget && forget.readOrder() == Change.FENCED) {
        update(forget, attributor -> 1);
      }
    }
  }

  /** Takes the confirmations, and returns the deltas that count. */
  List<Change> admit(List<AttributedChange> arrived) {
    List<Change> admitted = new ArrayList<>(arrived.size());
    for (AttributedChange each : arrived) {
      switch (each.change()) {
        case Change.Delta delta -> {
          if (!isAwaited(each.attributor(), delta)) {
            admitted.add(delta);
          }
        }
        case Change.Deletion confirmation ->
            update(confirmation, attributor -> attributor == each.attributor() ? -1 : 0);
        case Change.Setting _ -> throw new IllegalStateException("an attributor sends no settings");
      }
    }
    return admitted;
  }

  private boolean isAwaited(int attributor, Change.Delta delta) {
    return rows > 0
        && (awaited(table.get(Section.FENCES.key(delta.key())))[attributor] > 0
            || awaited(table.get(Section.FENCES.key(delta.key(), delta.arm())))[attributor] > 0);
  }

  /** A row holds how many confirmations each attributor owes, and goes when none owes any. */
  private void update(Change.Deletion forget, IntUnaryOperator changeByAttributor) {
    byte[] key = Section.FENCES.keyOf(forget.key(), forget.arm());
    byte[] stored = table.get(key);
    int[] awaited = awaited(stored);
    Arrays.setAll(
        awaited,
        attributor -> Math.max(0, awaited[attributor] + changeByAttributor.applyAsInt(attributor)));
    boolean anyLeft = Arrays.stream(awaited).anyMatch(owed -> owed > 0);
    Packer row = Packer.of(Format.FENCE);
    Arrays.stream(awaited).forEach(row::number);
    table.put(key, anyLeft ? row.toBytes() : null);
    if (anyLeft != (stored != null)) {
      rows += anyLeft ? 1 : -1;
      table.put(
          Section.FENCES.key(), rows == 0 ? null : Packer.of(Format.FENCE).number(rows).toBytes());
    }
  }

  private int[] awaited(byte @Nullable [] row) {
    int[] awaited = new int[attributors];
    if (row != null) {
      Unpacker in = new Unpacker(Format.FENCE, row);
      Arrays.setAll(awaited, attributor -> in.count());
    }
    return awaited;
  }
}
