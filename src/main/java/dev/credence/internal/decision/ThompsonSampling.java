package dev.credence.internal.decision;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.decision.Allocation.Arm;
import dev.credence.internal.evidence.Belief;
import dev.credence.internal.evidence.Estimator;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.model.Policy;
import dev.credence.message.Choice;
import dev.credence.message.Counts;
import dev.credence.posterior.Lift;
import dev.credence.posterior.Standing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Weighs some arms of a key by the probability that each is the best. A paused arm gets nothing,
 * and an {@link Allocation} divides the decisions among the rest.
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

  private final Estimator estimator;
  private final KeyState state;
  private final Policy.Arms policy;
  private final Counts total;
  private final boolean untriedAreNew;

  private final Map<String, Arm> arms = new HashMap<>();
  private final List<String> names;
  private final Allocation allocation;

  ThompsonSampling(Estimator estimator, KeyState state, Policy.Arms policy, List<String> names) {
    this.names = names;
    this.estimator = estimator;
    this.state = state;
    this.policy = policy;
    total =
        state.arms().stream()
            .map(arm -> state.belief(arm.name()).settled())
            .reduce(Counts.NONE, Counts::plus);
    untriedAreNew = rarer() >= OUTCOMES_OF_A_KNOWN_RATE;
    allocation =
        new Allocation(
            names.stream().map(this::arm).filter(arm -> !arm.terms().paused()).toList(),
            policy,
            untriedAreNew);
  }

  Allocation allocation() {
    return allocation;
  }

  private double rarer() {
    return Math.min(total.successes(), total.failures());
  }

  private Arm arm(String name) {
    return arms.computeIfAbsent(
        name,
        _ -> {
          Belief belief = state.belief(name);
          boolean hasEnough =
              untriedAreNew
                  ? belief.settled().trials() * rarer() >= OUTCOMES_OF_A_TRIED_ARM * total.trials()
                  : !belief.isMostlyPrior(state.model());
          return new Arm(
              name,
              new Lineup(state).termsOf(name),
              estimator.posterior(state.model(), belief),
              hasEnough || !policy.limitsNewArms());
        });
  }

  List<Choice> choices() {
    Map<String, Double> probabilities =
        allocation.choices(List.of()).stream()
            .collect(Collectors.toMap(Choice::choice, Choice::probability));
    Map<String, Standing> standings = allocation.standings(arm -> true);
    Map<String, Standing> amongTried = allAreTried() ? Map.of() : allocation.standings(Arm::tried);
    List<Choice> choices = new ArrayList<>(names.size());
    for (String name : names) {
      Arm arm = arm(name);
      Optional<Standing> standing = Optional.ofNullable(standings.get(name));
      choices.add(
          new Choice(
              name,
              probabilities.getOrDefault(name, 0.0),
              standing.map(Standing::pBest).orElse(null),
              standing.map(Standing::expectedLoss).orElse(null),
              arm.posterior().mean(),
              null,
              untriedAreNew && !arm.tried() && !arm.terms().paused(),
              Optional.ofNullable(amongTried.get(name)).map(Standing::pBest).orElse(null),
              arm.terms().payoff() == 1 ? null : arm.terms().payoff(),
              arm.terms().share(),
              arm.terms().paused(),
              null));
    }
    return List.copyOf(choices);
  }

  private boolean allAreTried() {
    return allocation.arms().stream().allMatch(Arm::tried);
  }

  /** Gives every choice but the control its lift, if the key has the control. */
  List<Choice> withLifts(List<Choice> choices) {
    String name = policy.control();
    if (name == null || (state.arm(name) == null && !policy.arms().containsKey(name))) {
      return choices;
    }
    Arm control = arm(name);
    return choices.stream()
        .map(choice ->
            choice.choice().equals(name)
                ? choice
                : choice.withLift(
                    Lift.of(
                        arm(choice.choice()).posterior(),
                        control.posterior(),
                        arm(choice.choice()).terms().payoff() / control.terms().payoff(),
                        state.model().credibleMass())))
        .toList();
  }

  /**
   * Returns the arm that is expected to lose least, if that is within the tolerance and every arm
   * has been tried.
   */
  @Nullable String winner() {
    if (allocation.arms().size() < 2 || !allAreTried()) {
      return null;
    }
    Map<String, Standing> standings = allocation.standings(arm -> true);
    ToDoubleFunction<Arm> loss = arm -> requireNonNull(standings.get(arm.name())).expectedLoss();
    Arm leader = Collections.min(allocation.arms(), Comparator.comparingDouble(loss));
    return loss.applyAsDouble(leader)
            < policy.tolerance() * leader.terms().payoff() * leader.posterior().mean()
        ? leader.name()
        : null;
  }
}
