package dev.credence.internal.evidence;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.learning.Pool;
import dev.credence.internal.model.Memory;
import dev.credence.internal.model.Model;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import dev.credence.internal.timeline.Past;
import dev.credence.internal.timeline.Resolution;
import dev.credence.internal.timeline.Step;
import dev.credence.internal.timeline.StoredTimeline;
import dev.credence.internal.timeline.Timeline;
import dev.credence.message.Counts;
import dev.credence.message.Estimate;
import dev.credence.posterior.JumpFilter;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is kept for one arm of a key. */
public final class ArmState {
  /** The name under which a key keeps the observations that have no arm. */
  public static final String NO_ARM = "";

  private final String name;
  private final Evidence evidence;

  private final StoredTimeline timeline = new StoredTimeline();

  /** The steps that are not in the timeline yet. */
  private @Nullable Unjudged unjudged;

  /**
   * How much of the evidence a fading memory had let go of, when the arm passed to an adaptive one.
   */
  private Counts faded = Counts.NONE;

  /** The time of the newest observation that the first release counted, or 0. */
  private long undatedAt;

  private @Nullable TrialsWithIds withIds;
  private @Nullable ArmSettings settings;

  /**
   * The mean of the last snapshot, where that can move with no new evidence; otherwise not a
   * number.
   */
  private float publishedMean = Float.NaN;

  private boolean publishedMaturing;

  private List<FiringAlert> firing = List.of();
  private boolean published;
  private boolean changed;
  private boolean alertsChanged;

  public ArmState(String name, Evidence evidence) {
    this.name = name;
    this.evidence = evidence;
  }

  /** Returns an arm's name as users see it. */
  public static @Nullable String visible(String name) {
    return name.isEmpty() ? null : name;
  }

  /** Returns the name under which an arm, or the lack of one, is kept. */
  public static String nameOf(@Nullable String visible) {
    return visible == null ? NO_ARM : visible;
  }

  public String name() {
    return name;
  }

  public Evidence evidence() {
    return evidence;
  }

  /** Returns what events have set for the arm, if any has named it. */
  public @Nullable ArmSettings settings() {
    return settings;
  }

  public void set(ArmSettings newSettings) {
    settings = newSettings;
    changed = true;
  }

  /** Returns true if the arm is owed a snapshot. */
  public boolean isChanged() {
    return changed;
  }

  public void markChanged() {
    changed = true;
  }

  /**
   * Returns true if the last snapshot is out of date, though the arm's own evidence may be the
   * same.
   */
  public boolean hasMoved(Belief belief, Estimate estimate) {
    return belief.isMaturing() != publishedMaturing
        || Math.abs((float) estimate.mean() - publishedMean) > estimate.sd() / 4;
  }

  /** Notes the snapshot that has gone out. */
  public void markPublished(Model model, Belief belief, Estimate estimate) {
    publishedMaturing = belief.isMaturing();
    publishedMean = publishedMaturing || model.learnsPrior() ? (float) estimate.mean() : Float.NaN;
  }

  /** Returns true if the posterior can change as time passes. */
  public boolean canMature(Pool pool) {
    return publishedMaturing
        || (withIds != null && pool.delays() != null && withIds.mayBeRewarded());
  }

  @Nullable TrialsWithIds withIds() {
    return withIds;
  }

  /** Lets go of the steps whose rewards can no longer come. */
  public void dropMatured(long readTo, long window) {
    if (withIds != null) {
      withIds.dropMatured(readTo, window);
    }
  }

  /** Returns true if the arm differs from its stored copy. */
  public boolean needsStoring() {
    return changed || alertsChanged;
  }

  public StoredTimeline timeline() {
    return timeline;
  }

  public @Nullable Unjudged unjudged() {
    return unjudged;
  }

  /** Adds a delta, all of which lies in one step. */
  void count(KeyState state, Evidence delta, @Nullable Integer newRewards) {
    // Once steps are waiting, later ones must not overtake them, even if the alerts have been
    // removed.
    boolean isJudged =
        unjudged != null || (!state.model().alerts().isEmpty() && !delta.sums().isEmpty());
    Resolution waits = isJudged ? state.detail().unjudged() : null;
    if (waits != null) {
      markUnjudged();
    }
    evidence.merge(delta);
    Step step = delta.sums();
    if (waits != null) {
      requireNonNull(unjudged).waiting().add(step, waits, state.clock());
    } else {
      timeline.add(step, state.detail().timeline(), state.clock());
    }
    if (newRewards != null) {
      withIds = withIds == null ? new TrialsWithIds() : withIds;
      withIds.add(step, newRewards, state.clock());
    }
    changed = true;
  }

  /** Makes what is dated after a time as old as that time. */
  void moveBackTo(long time) {
    if (evidence.moveBackTo(time)) {
      timeline.moveBackTo(time);
      if (unjudged != null) {
        unjudged.moveBackTo(time);
      }
      if (withIds != null) {
        withIds.moveBackTo(time);
      }
      changed = true;
    }
  }

  int timelineBytes() {
    return timeline.heapBytes()
        + (unjudged == null ? 0 : unjudged.waiting().bytes())
        + (withIds == null ? 0 : withIds.bytes());
  }

  /** Returns a new list of all the arm's steps as they are held, judged or not. */
  List<Step> unmerged() {
    List<Step> steps = timeline.unmerged();
    if (unjudged != null) {
      steps.addAll(unjudged.waiting().unmerged());
    }
    return steps;
  }

  public Past past(Resolution resolution, long clock) {
    return Past.of(resolution.merge(unmerged(), clock), evidence.sums(), undatedAt);
  }

  long undatedAt() {
    return undatedAt;
  }

  Counts faded() {
    return faded;
  }

  /** Shows the arm as it was after each unjudged step up to an event time. */
  public void playBack(KeyState state, long upTo, Consumer<Unjudged.Moment> judge) {
    if (unjudged != null) {
      unjudged.playBack(state, this, upTo, judge);
      unjudged = unjudged.waiting().isEmpty() ? null : unjudged;
      alertsChanged = true;
    }
  }

  /** Has the alerts look at the arm once the input has been read, though no step may be waiting. */
  public void markUnjudged() {
    if (unjudged == null) {
      unjudged = new Unjudged(evidence.copy(), new Timeline());
    }
  }

  /**
   * Notes that the unjudged steps so far will be complete once an entry of the shard's queue has
   * been reached.
   */
  public void await(long entry) {
    requireNonNull(unjudged).await(entry, evidence.newest());
    alertsChanged = true;
  }

  /** Returns the arm as its alerts last saw it. */
  public Unjudged.Moment lastJudged(KeyState state) {
    if (unjudged == null) {
      return new Unjudged.Moment(evidence.totals(), state.belief(name));
    }
    return unjudged.moment(state, this, unjudged.judged(), null);
  }

  JumpFilter judgedFilter(KeyState state, Pending pending) {
    Past past =
        Past.of(
            Resolution.TIERED.merge(timeline.unmerged(), state.clock()),
            requireNonNull(unjudged).judged().sums(),
            undatedAt);
    return AdaptiveMemory.filter(state.model(), List.of(state.key(), name), past, faded, pending);
  }

  /** Returns true if readers of the outputs have seen the arm, and so must be told when it goes. */
  boolean isKnownToReaders() {
    return published || !firing.isEmpty();
  }

  public List<FiringAlert> firing() {
    return firing;
  }

  /** Returns the alert with this name, if it is firing. */
  public @Nullable FiringAlert firing(String alertName) {
    for (FiringAlert alert : firing) {
      if (alert.name().equals(alertName)) {
        return alert;
      }
    }
    return null;
  }

  public void fire(String alertName) {
    firing = Stream.concat(firing.stream(), Stream.of(new FiringAlert(alertName))).toList();
  }

  public void resolve(String alertName) {
    firing = firing.stream().filter(alert -> !alert.name().equals(alertName)).toList();
  }

  /**
   * Writes the arm, which must be the last thing in its row, with the time to which its trials have
   * aged.
   */
  public Packer write(Packer out, long readTo) {
    evidence.write(out);
    // The first release kept a read order here, which is no longer needed.
    out.number(0).number(firing.size());
    firing.forEach(alert -> out.text(alert.name()));
    firing.forEach(alert -> alert.writeRecovery(out));
    timeline.write(out, evidence.newest());
    out.number(undatedAt).real(faded.successes()).real(faded.trials()).flag(unjudged != null);
    if (unjudged != null) {
      unjudged.write(out, evidence.newest());
    }
    // Most arms have none of these, and their rows end here.
    if (withIds != null || settings != null || !Float.isNaN(publishedMean)) {
      out.real(publishedMean).flag(publishedMaturing).flag(withIds != null);
      if (withIds != null) {
        withIds.write(out.signed(readTo - evidence.newest()), evidence.newest());
      }
      out.flag(settings != null);
      if (settings != null) {
        settings.write(out);
      }
    }
    return out;
  }

  /** Reads an arm, and carries its evidence over to the memory that its key has today. */
  static ArmState read(
      String name, Unpacker in, KeyState state, Supplier<byte @Nullable []> archive) {
    Memory memory = state.model().memory();
    long clock = state.clock();
    Evidence stored = Evidence.read(in);
    ArmState arm = new ArmState(name, stored.under(memory, clock));
    in.number();
    in.texts().forEach(arm::fire);
    // The first release's rows end here. Their counts are undated, and their alerts' recoveries
    // start now.
    if (in.hasMore()) {
      arm.firing.forEach(alert -> alert.readRecovery(in));
      arm.timeline.read(in, stored.newest(), archive);
      arm.undatedAt = in.number();
      arm.faded = new Counts(in.real(), in.real());
      arm.unjudged = in.flag() ? Unjudged.read(in, stored.newest(), memory) : null;
    } else {
      arm.undatedAt = stored.newest();
    }
    if (in.hasMore()) {

      arm.publishedMean = (float) in.real();
      arm.publishedMaturing = in.flag();
      if (in.flag()) {
        state.wasReadTo(stored.newest() + in.signed());
        arm.withIds = TrialsWithIds.read(in, stored.newest());
      }
      arm.settings = in.flag() ? ArmSettings.read(in) : null;
    }
    if (memory instanceof Memory.Adaptive && Memory.fades(stored.memory())) {
      Counts inUse = stored.inUse(clock);
      arm.faded =
          new Counts(
              Math.max(0, stored.successes() - inUse.successes()),
              Math.max(0, stored.trials() - inUse.trials()));
    }
    arm.published = true;
    return arm;
  }
}
