package dev.credence.internal.publish;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.Table;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.Alert;
import dev.credence.message.Counts;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The alerts that are firing, in rows of their own, so that they can be listed without reading the
 * keys.
 */
public final class FiringIndex {
  private FiringIndex() {}

  static void note(Table table, Alert alert) {
    table.put(
        Section.FIRING.key(alert.key(), ArmState.nameOf(alert.arm()), alert.alert()),
        alert.isFiring() ? toRow(alert) : null);
  }

  private static byte[] toRow(Alert alert) {
    Counts effective = requireNonNull(alert.effective());
    return Packer.of(Format.FIRING_ALERT)
        .text(alert.key())
        .text(alert.arm())
        .text(alert.alert())
        .real(requireNonNull(alert.probability()))
        .number(alert.time().toEpochMilli())
        .number(alert.successes())
        .number(alert.trials())
        .number(requireNonNull(alert.eventTime()).toEpochMilli())
        .real(requireNonNull(alert.mean()))
        .real(effective.successes())
        .real(effective.trials())
        .toBytes();
  }

  private static Alert fromRow(Table.Row row) {
    Unpacker in = new Unpacker(Format.FIRING_ALERT, row.value());
    Alert plain =
        new Alert(
            in.text(),
            in.optionalText(),
            in.text(),
            Alert.FIRING,
            in.real(),
            Instant.ofEpochMilli(in.number()),
            null,
            in.number(),
            in.number(),
            null,
            null);
    // The first release's rows end here.
    return !in.hasMore()
        ? plain
        : new Alert(
            plain.key(),
            plain.arm(),
            plain.alert(),
            Alert.FIRING,
            plain.probability(),
            plain.time(),
            Instant.ofEpochMilli(in.number()),
            plain.successes(),
            plain.trials(),
            in.real(),
            new Counts(in.real(), in.real()));
  }

  /** Returns alerts that are firing, of one key or of all, each as it was when it fired. */
  public static List<Alert> list(Table table, @Nullable String key, int limit) {
    byte[] prefix = key == null ? Section.FIRING.key() : Section.FIRING.key(key, "");
    return Section.scan(table, prefix, null, limit).stream().map(FiringIndex::fromRow).toList();
  }
}
