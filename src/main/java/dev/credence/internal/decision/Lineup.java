package dev.credence.internal.decision;

import static java.util.Objects.requireNonNullElse;

import dev.credence.internal.evidence.ArmSettings;
import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Evidence;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.model.ArmTerms;
import dev.credence.internal.model.Policy;
import dev.credence.message.BadInput;
import dev.credence.message.Limits;
import dev.credence.message.Reason;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A key's arms and their terms, from its model and from the events that have set them. */
public record Lineup(KeyState state) {
  private Map<String, ArmTerms> listed() {
    return state.model().policy() instanceof Policy.Arms arms ? arms.arms() : Map.of();
  }

  /**
   * Returns the arms in name order: those that the model lists or events have set or, if the model
   * lists none, all.
   */
  List<String> names() {
    Stream<String> own =
        state.namedArms().stream()
            .filter(arm -> listed().isEmpty() || arm.settings() != null)
            .map(ArmState::name);
    return listed().isEmpty()
        ? own.toList()
        : Stream.concat(listed().keySet().stream(), own).distinct().sorted().toList();
  }

  /** Returns true if there is at most one arm, which has the usual terms. */
  public boolean isLoneArm() {
    return state.size() <= 1
        && listed().isEmpty()
        && state.arms().stream().allMatch(arm -> arm.settings() == null);
  }

  ArmTerms termsOf(String name) {
    return settingsOf(name).over(listed().getOrDefault(name, ArmTerms.USUAL));
  }

  private ArmSettings settingsOf(String name) {
    ArmState arm = state.arm(name);
    return arm == null ? ArmSettings.NONE : requireNonNullElse(arm.settings(), ArmSettings.NONE);
  }

  /** Adds or changes an arm. If it throws {@link BadInput}, nothing has changed. */
  public void set(String name, ArmSettings arrived, long now) {
    if (!(state.model().policy() instanceof Policy.Arms)) {
      throw new BadInput(
          Reason.BAD_FIELD, "this key's model chooses among actions, so it has no arms to set");
    }
    ArmState arm = state.arm(name);
    List<String> others = names().stream().filter(other -> !other.equals(name)).toList();
    if (others.size() >= Limits.ARMS || (arm == null && state.namedArms().size() >= Limits.ARMS)) {
      throw new BadInput(
          Reason.TOO_MANY_ARMS, "the key already has the limit of " + Limits.ARMS + " arms");
    }
    ArmSettings settings = settingsOf(name).then(arrived, now);
    double share = shareOf(settings.over(listed().getOrDefault(name, ArmTerms.USUAL)));
    // A paused arm keeps its share, so that it can always be resumed.
    if (share > shareOf(termsOf(name))
        && ArmTerms.exceedsAll(
            share + others.stream().map(this::termsOf).mapToDouble(Lineup::shareOf).sum())) {
      throw new BadInput(
          Reason.BAD_FIELD,
          "with a share of %s for %s, the key's shares would add up to more than 1"
              .formatted(share, BadInput.quote(name)));
    }
    if (arm == null) {
      arm = new ArmState(name, new Evidence(state.model().memory()));
      state.add(arm);
    }
    arm.set(settings);
  }

  static double shareOf(ArmTerms terms) {
    return requireNonNullElse(terms.share(), 0.0);
  }
}
