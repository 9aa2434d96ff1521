package dev.credence.internal.decision;

import dev.credence.internal.evidence.Belief;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.evidence.PosteriorCache;
import dev.credence.internal.model.ArmTerms;
import dev.credence.internal.model.Policy;
import dev.credence.message.Choice;
import dev.credence.message.Counts;
import dev.credence.posterior.Lift;
import dev.credence.posterior.Posterior;
import dev.credence.posterior.Standing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Weighs some arms of a key by the probability that each is the best. A paused arm gets nothing,
 * one with a share gets that, and the free arms divide the rest as if the others were not there.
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

  private static final Standing OUT = new Standing(0, 0);

  /** An arm, and whether it has enough trials to be compared. */
  private record Arm(ArmTerms terms, Posterior posterior, boolean tried) {}

  private final PosteriorCache posteriorCache;
  private final KeyState state;
  private final Policy.Arms policy;
  private final Counts total;
  private final boolean untriedAreNew;

  // Several slots, and the several comparisons of one, share these.
  private final Map<String, Arm> arms = new HashMap<>();
  private final Map<List<String>, Map<String, Standing>> contests = new HashMap<>();

  ThompsonSampling(PosteriorCache posteriorCache, KeyState state, Policy.Arms policy) {
    this.posteriorCache = posteriorCache;
    this.state = state;
    this.policy = policy;
    total =
        state.arms().stream()
            .map(arm -> state.belief(arm.name()).settled())
            .reduce(Counts.NONE, Counts::plus);
    untriedAreNew = rarer() >= OUTCOMES_OF_A_KNOWN_RATE;
  }

  private double rarer() {
    return Math.min(total.successes(), total.failures());
  }

  private Arm arm(String name) {
    return arms.computeIfAbsent(
        name,
        unused -> {
          Belief belief = state.belief(name);
          boolean hasEnough =
              untriedAreNew
                  ? belief.settled().trials() * rarer() >= OUTCOMES_OF_A_TRIED_ARM * total.trials()
                  : !belief.isMostlyPrior(state.model());
          return new Arm(
              new Lineup(state).termsOf(name),
              posteriorCache.posterior(state.model(), belief),
              hasEnough || !policy.limitsNewArms());
        });
  }

  private List<String> those(List<String> names, Predicate<Arm> test) {
    return names.stream().filter(name -> test.test(arm(name))).toList();
  }

  private Map<String, Standing> contest(List<String> names) {
    return contests.computeIfAbsent(
        names,
        unused -> {
          List<Standing> standings =
              Standing.among(
                  names.stream().map(name -> arm(name).posterior).toList(),
                  names.stream().map(name -> arm(name).terms.payoff()).toList(),
                  policy.goal());
          return IntStream.range(0, names.size())
              .boxed()
              .collect(Collectors.toMap(names::get, standings::get));
        });
  }

  List<Choice> choices(List<String> names) {
    List<String> running = those(names, arm -> !arm.terms.paused());
    List<String> tried = those(running, Arm::tried);
    Map<String, Double> probabilities = probabilities(running);
    Map<String, Standing> standings = running.isEmpty() ? Map.of() : contest(running);
    Map<String, Standing> amongTried =
        tried.isEmpty() || tried.size() == running.size() ? Map.of() : contest(tried);
    List<Choice> choices = new ArrayList<>(names.size());
    for (String name : names) {
      Arm arm = arm(name);
      Optional<Standing> standing = Optional.ofNullable(standings.get(name));
      choices.add(
          new Choice(
              name,
              Math.min(1, probabilities.getOrDefault(name, 0.0)),
              standing.map(Standing::pBest).orElse(null),
              standing.map(Standing::expectedLoss).orElse(null),
              arm.posterior.mean(),
              null,
              isNew(arm) && !arm.terms.paused(),
              Optional.ofNullable(amongTried.get(name)).map(Standing::pBest).orElse(null),
              arm.terms.payoff() == 1 ? null : arm.terms.payoff(),
              arm.terms.share(),
              arm.terms.paused(),
              null));
    }
    return List.copyOf(choices);
  }

  private boolean isNew(Arm arm) {
    return untriedAreNew && !arm.tried;
  }

  private Map<String, Double> probabilities(List<String> running) {
    List<String> free = those(running, arm -> arm.terms.share() == null);
    double fixed = running.stream().mapToDouble(name -> Lineup.shareOf(arm(name).terms)).sum();
    // With no free arm to take the rest, the shares keep only their proportions.
    double whole = fixed > 0 && (free.isEmpty() || fixed > 1) ? fixed : 1;
    Map<String, Double> probabilities = new HashMap<>();
    running.forEach(name -> probabilities.put(name, Lineup.shareOf(arm(name).terms) / whole));
    double[] shares = sharesOf(free);
    for (int i = 0; i < shares.length; i++) {
      probabilities.put(
          free.get(i),
          Math.max(0, 1 - fixed)
              * (policy.explore() / shares.length + (1 - policy.explore()) * shares[i]));
    }
    return probabilities;
  }

  /** Cuts each new arm's P(best) to an even share, and gives what that frees to the tried arms. */
  private double[] sharesOf(List<String> free) {
    List<String> tried = those(free, Arm::tried);
    double even = 1.0 / free.size();
    double[] shares = new double[free.size()];
    if (free.isEmpty() || (untriedAreNew && tried.isEmpty())) {
      Arrays.fill(shares, even);
      return shares;
    }
    Map<String, Standing> standings = contest(free);
    double freed = 0;
    for (int i = 0; i < shares.length; i++) {
      double pBest = standings.getOrDefault(free.get(i), OUT).pBest();
      shares[i] = isNew(arm(free.get(i))) ? Math.min(even, pBest) : pBest;
      freed += pBest - shares[i];
    }
    Map<String, Standing> amongTried = freed > 0 ? contest(tried) : Map.of();
    for (int i = 0; i < shares.length; i++) {
      shares[i] += freed * amongTried.getOrDefault(free.get(i), OUT).pBest();
    }
    return shares;
  }

  /** Gives every choice but the control its lift, if the key has the control. */
  List<Choice> withLifts(List<Choice> choices) {
    String name = policy.control();
    if (name == null || (state.arm(name) == null && !policy.arms().containsKey(name))) {
      return choices;
    }
    Arm control = arm(name);
    return choices.stream()
        .map(
            choice ->
                choice.choice().equals(name)
                    ? choice
                    : choice.withLift(
                        Lift.of(
                            arm(choice.choice()).posterior,
                            control.posterior,
                            arm(choice.choice()).terms.payoff() / control.terms.payoff(),
                            state.model().credibleMass())))
        .toList();
  }

  /**
   * Returns the arm that is expected to lose least, if that is within the tolerance and every arm
   * has been tried.
   */
  @Nullable String winner(List<String> names) {
    List<String> running = those(names, arm -> !arm.terms.paused());
    if (running.size() < 2 || !running.stream().allMatch(name -> arm(name).tried)) {
      return null;
    }
    Map<String, Standing> standings = contest(running);
    ToDoubleFunction<String> loss = name -> standings.getOrDefault(name, OUT).expectedLoss();
    String leader = Collections.min(running, Comparator.comparingDouble(loss));
    return loss.applyAsDouble(leader)
            < policy.tolerance() * arm(leader).terms.payoff() * arm(leader).posterior.mean()
        ? leader
        : null;
  }
}
