package dev.credence.internal.decision;

import dev.credence.internal.evidence.Belief;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.evidence.PosteriorCache;
import dev.credence.internal.model.Policy;
import dev.credence.message.Choice;
import dev.credence.message.Counts;
import dev.credence.posterior.Posterior;
import dev.credence.posterior.Standing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Weighs some arms of a key by the probability that each is the best.
 *
 * <p>Under the default prior an arm with no trials is expected to succeed half the time, so a stray
 * name would take nearly all the traffic from arms that are known to succeed at 5%. Such an arm is
 * therefore new, and gets at most an even share, until it has had enough trials to show otherwise.
 */
final class ThompsonSampling {
  /**
   * A key needs this many of each outcome before its overall rate says what to expect of an arm.
   */
  private static final int OUTCOMES_OF_A_KNOWN_RATE = 10;

  /** An arm is new until it could be expected to have had this many of the rarer outcome. */
  private static final int OUTCOMES_OF_A_TRIED_ARM = 3;

  private final Policy.Arms policy;
  private final List<String> arms;
  private final List<Posterior> posteriors;
  private final List<Standing> standings;
  private final boolean untriedAreNew;

  /** The places of the arms that have enough trials to be compared. */
  private final BitSet tried = new BitSet();

  ThompsonSampling(
      PosteriorCache posteriorCache, KeyState state, Policy.Arms policy, List<String> arms) {
    this.policy = policy;
    this.arms = arms;
    List<Belief> beliefs = arms.stream().map(state::belief).toList();
    List<Counts> counts = beliefs.stream().map(Belief::settled).toList();
    posteriors =
        beliefs.stream().map(belief -> posteriorCache.posterior(state.model(), belief)).toList();
    standings = Standing.among(posteriors, policy.goal());

    Counts key =
        state.arms().stream()
            .map(arm -> state.belief(arm.name()).settled())
            .reduce(Counts.NONE, Counts::plus);
    double rarer = Math.min(key.successes(), key.failures());
    untriedAreNew = rarer >= OUTCOMES_OF_A_KNOWN_RATE;
    for (int i = 0; i < arms.size(); i++) {
      boolean hasEnough =
          untriedAreNew
              ? counts.get(i).trials() * rarer >= OUTCOMES_OF_A_TRIED_ARM * key.trials()
              : !beliefs.get(i).isMostlyPrior(state.model());
      tried.set(i, hasEnough || !policy.limitsNewArms());
    }
  }

  List<Choice> choices() {
    double[] pBestTried = pBestAmongTried();
    double[] shares = shares(pBestTried);
    boolean allTried = tried.cardinality() == arms.size();
    List<Choice> choices = new ArrayList<>(arms.size());
    for (int i = 0; i < arms.size(); i++) {
      choices.add(
          new Choice(
              arms.get(i),
              Math.min(1, policy.explore() / arms.size() + (1 - policy.explore()) * shares[i]),
              standings.get(i).pBest(),
              standings.get(i).expectedLoss(),
              posteriors.get(i).mean(),
              null,
              isNew(i),
              allTried || !tried.get(i) ? null : pBestTried[i]));
    }
    return List.copyOf(choices);
  }

  private boolean isNew(int arm) {
    return untriedAreNew && !tried.get(arm);
  }

  /** Returns each tried arm's P(best) as if the others were not there, and 0 for the others. */
  private double[] pBestAmongTried() {
    double[] pBest = new double[arms.size()];
    int[] places = tried.stream().toArray();
    if (places.length > 0) {
      List<Standing> among =
          places.length == arms.size()
              ? standings
              : Standing.among(
                  Arrays.stream(places).mapToObj(posteriors::get).toList(), policy.goal());
      for (int i = 0; i < places.length; i++) {
        pBest[places[i]] = among.get(i).pBest();
      }
    }
    return pBest;
  }

  /** Cuts each new arm's P(best) to an even share, and gives what that frees to the tried arms. */
  private double[] shares(double[] pBestTried) {
    double even = 1.0 / arms.size();
    double[] shares = new double[arms.size()];
    if (untriedAreNew && tried.isEmpty()) {
      Arrays.fill(shares, even);
      return shares;
    }
    double freed = 0;
    for (int i = 0; i < shares.length; i++) {
      double pBest = standings.get(i).pBest();
      shares[i] = isNew(i) ? Math.min(even, pBest) : pBest;
      freed += pBest - shares[i];
    }
    for (int i = 0; i < shares.length; i++) {
      shares[i] += freed * pBestTried[i];
    }
    return shares;
  }
}
