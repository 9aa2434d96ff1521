package dev.credence.internal.learning;

import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.message.Counts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has been learned from all of a model's keys.
 *
 * @param epoch counts the fits that have differed; it is 0 before the first
 * @param keys how many keys the prior was fitted to
 * @param spreadWeights how common each of the {@link Siblings#SPREADS} is
 * @param rewards how many have been matched
 * @param delays absent until there have been enough rewards
 */
public record Pool(
    long epoch,
    int keys,
    LearnedPrior prior,
    List<Double> spreadWeights,
    long rewards,
    @Nullable Delays delays) {
  public static final Pool EMPTY = new Pool(0, 0, LearnedPrior.NONE, SpreadFit.UNLEARNED, 0, null);

  /** Fits a pool to every shard's lesson. The window is that of attribution, in milliseconds. */
  public static Pool fit(long epoch, List<Lesson> lessons, long window) {
    Map<List<Counts>, Integer> sample = new LinkedHashMap<>();
    lessons.forEach(
        lesson -> lesson.keys().forEach((key, times) -> sample.merge(key, times, Integer::sum)));
    LearnedPrior prior = PriorFit.of(sample);
    ChainLadder ladder = ChainLadder.sum(lessons.stream().map(Lesson::ladder).toList(), window);
    return new Pool(
        epoch,
        sample.values().stream().mapToInt(Integer::intValue).sum(),
        prior,
        SpreadFit.of(sample, prior),
        ladder.rewards(),
        ladder.delays(window));
  }

  /** Returns what some arms of one key say of each other. */
  public Siblings siblings(Stream<Counts> arms) {
    return new Siblings(prior, spreadWeights, KeySample.tried(arms));
  }

  /** Returns about how far the arms of one key lie from its rate, as an sd in log-odds. */
  public double armSpread() {
    return IntStream.range(0, spreadWeights.size())
        .mapToDouble(i -> spreadWeights.get(i) * Siblings.SPREADS.get(i))
        .sum();
  }

  /** Returns true if posteriors under the two can differ by enough to be published again. */
  public boolean isFarFrom(Pool other) {
    boolean delaysMoved =
        (delays != null && other.delays != null)
            ? delays.isFarFrom(other.delays)
            : !Objects.equals(delays, other.delays);
    return delaysMoved
        || prior.isFarFrom(other.prior)
        || Math.abs(Math.log(armSpread() / other.armSpread())) > 0.1;
  }

  public Pool withEpoch(long other) {
    return new Pool(other, keys, prior, spreadWeights, rewards, delays);
  }

  public byte[] toBytes() {
    Packer out = Packer.of(Format.POOL).number(epoch).number(keys);
    prior.write(out);
    out.list(spreadWeights, (weight, to) -> to.real(weight)).number(rewards).flag(delays != null);
    if (delays != null) {
      delays.write(out);
    }
    return out.toBytes();
  }

  public static Pool read(byte[] bytes) {
    Unpacker in = new Unpacker(Format.POOL, bytes);
    return new Pool(
        in.number(),
        in.count(),
        LearnedPrior.read(in),
        in.list(Unpacker::real),
        in.number(),
        in.flag() ? Delays.read(in) : null);
  }
}
