package dev.credence.internal.decision;

import dev.credence.internal.model.ArmTerms;
import dev.credence.internal.model.Policy;
import dev.credence.message.Choice;
import dev.credence.posterior.Contest;
import dev.credence.posterior.Posterior;
import dev.credence.posterior.Standing;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Divides the decisions among arms that are not paused. One with a share gets that, and the free
 * arms divide the rest by P(best), as if the others were not there. It holds nothing of its key
 * that can change, and threads may share it.
 */
final class Allocation {
  /** An arm, and whether it has enough trials to be compared. */
  record Arm(String name, ArmTerms terms, Posterior posterior, boolean tried) {}

  private static final int POINT_BYTES = 24;
  private static final int CONTEST_BYTES_FOR_AN_ARM = 6400;

  private final List<Arm> arms;
  private final Policy.Arms policy;
  private final boolean untriedAreNew;
  private final BitSet free;
  private final BitSet freeAndTried;
  private final Map<BitSet, Contest> contests = new ConcurrentHashMap<>();

  Allocation(List<Arm> arms, Policy.Arms policy, boolean untriedAreNew) {
    this.arms = arms;
    this.policy = policy;
    this.untriedAreNew = untriedAreNew;
    free = those(arm -> arm.terms.share() == null);
    freeAndTried = those(arm -> arm.terms.share() == null && arm.tried);
  }

  List<Arm> arms() {
    return arms;
  }

  /**
   * Returns about how much of the heap the posteriors take, and at most the cells of the contests
   * so far.
   */
  int bytes() {
    return arms.stream()
        .mapToInt(arm ->
            POINT_BYTES * arm.posterior.support().size()
                + CONTEST_BYTES_FOR_AN_ARM * contests.size())
        .sum();
  }

  /** Returns how each of the arms that pass a test compares with the others that do. */
  Map<String, Standing> standings(Predicate<Arm> test) {
    BitSet places = those(test);
    Map<String, Standing> byName = new HashMap<>();
    if (!places.isEmpty()) {
      Iterator<Standing> standings =
          contests.computeIfAbsent(places, this::contest).standings().iterator();
      places.stream().forEach(place -> byName.put(arms.get(place).name, standings.next()));
    }
    return byName;
  }

  private BitSet those(Predicate<Arm> test) {
    BitSet places = new BitSet(arms.size());
    for (int place = 0; place < arms.size(); place++) {
      places.set(place, test.test(arms.get(place)));
    }
    return places;
  }

  private Contest contest(BitSet places) {
    List<Arm> entered = places.stream().mapToObj(arms::get).toList();
    return Contest.among(
        entered.stream().map(Arm::posterior).toList(),
        entered.stream().map(arm -> arm.terms.payoff()).toList(),
        policy.goal());
  }

  /**
   * Returns the choices of a slot after earlier ones have taken some arms. They have only their
   * probabilities.
   */
  List<Choice> choices(Collection<String> takenNames) {
    BitSet taken = those(arm -> takenNames.contains(arm.name));
    double[] probabilities = probabilities(taken);
    return IntStream.range(0, arms.size())
        .filter(place -> !taken.get(place))
        .mapToObj(place ->
            new Choice(
                arms.get(place).name, Math.min(1, probabilities[place]), null, null, null, null))
        .toList();
  }

  private double[] probabilities(BitSet taken) {
    double[] probabilities = new double[arms.size()];
    Arrays.setAll(
        probabilities, place -> taken.get(place) ? 0 : Lineup.shareOf(arms.get(place).terms));
    double fixed = Arrays.stream(probabilities).sum();
    BitSet left = without(free, taken);
    // With no free arm to take the rest, the shares keep only their proportions.
    double whole = fixed > 0 && (left.isEmpty() || fixed > 1) ? fixed : 1;
    double[] shares = freeShares(taken);
    double explored = policy.explore() / left.cardinality();
    Arrays.setAll(
        probabilities,
        place ->
            left.get(place)
                ? Math.max(0, 1 - fixed) * (explored + (1 - policy.explore()) * shares[place])
                : probabilities[place] / whole);
    return probabilities;
  }

  /** Cuts each new arm's P(best) to an even share, and gives what that frees to the tried arms. */
  private double[] freeShares(BitSet taken) {
    int left = without(free, taken).cardinality();
    double even = 1.0 / left;
    if (left == 0 || (untriedAreNew && without(freeAndTried, taken).isEmpty())) {
      return DoubleStream.generate(() -> even).limit(arms.size()).toArray();
    }
    double[] shares = pBest(free, taken);
    double freed = 0;
    for (int place = 0; place < shares.length; place++) {
      if (untriedAreNew && !arms.get(place).tried && shares[place] > even) {
        freed += shares[place] - even;
        shares[place] = even;
      }
    }
    if (freed > 0) {
      double[] amongTried = pBest(freeAndTried, taken);
      for (int place = 0; place < shares.length; place++) {
        shares[place] += freed * amongTried[place];
      }
    }
    return shares;
  }

  /** Returns every arm's P(best) among those of a group that are not taken. */
  private double[] pBest(BitSet group, BitSet taken) {
    int[] places = group.stream().toArray();
    BitSet gone = new BitSet();
    IntStream.range(0, places.length).filter(i -> taken.get(places[i])).forEach(gone::set);
    return contests
        .computeIfAbsent(group, this::contest)
        .pBestWithout(gone)
        .map(found -> spread(found, group))
        .orElseGet(() -> {
          BitSet left = without(group, taken);
          return spread(contest(left).pBestWithout(new BitSet()).orElseThrow(), left);
        });
  }

  private double[] spread(double[] values, BitSet places) {
    double[] all = new double[arms.size()];
    for (int place = places.nextSetBit(0), i = 0;
        place >= 0;
        place = places.nextSetBit(place + 1)) {
      all[place] = values[i++];
    }
    return all;
  }

  private static BitSet without(BitSet group, BitSet taken) {
    BitSet left = (BitSet) group.clone();
    left.andNot(taken);
    return left;
  }
}
