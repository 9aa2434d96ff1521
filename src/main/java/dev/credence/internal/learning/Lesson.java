package dev.credence.internal.learning;

import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.Counts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What one shard has seen of one model.
 *
 * @param keys the counts of a sample of its keys' arms, each with the number of keys that have them
 */
public record Lesson(Map<List<Counts>, Integer> keys, ChainLadder ladder) {
  /** Returns a measure of how much there is to fit, and of how little one more second can add. */
  public long size() {
    return keys.keySet().stream().mapToInt(List::size).sum() + ladder.rewards() / 4;
  }

  public byte[] toBytes() {
    Packer out =
        Packer.of(Format.LESSON)
            .list(
                keys.entrySet(),
                (key, to) ->
                    to.list(
                            key.getKey(),
                            (arm, row) -> row.real(arm.successes()).real(arm.trials()))
                        .number(key.getValue()));
    ladder.write(out);
    return out.toBytes();
  }

  public static Lesson read(byte[] bytes) {
    Unpacker in = new Unpacker(Format.LESSON, bytes);
    Map<List<Counts>, Integer> keys = new LinkedHashMap<>();
    for (int left = in.count(); left > 0; left--) {
      keys.put(in.list(arm -> new Counts(arm.real(), arm.real())), in.count());
    }
    return new Lesson(keys, ChainLadder.read(in));
  }
}
