package dev.credence.internal.evidence;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.learning.LearnedPrior;
import dev.credence.internal.learning.Pool;
import dev.credence.internal.model.Memory;
import dev.credence.internal.model.Model;
import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Section;
import dev.credence.internal.storage.Table;
import dev.credence.internal.storage.Unpacker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A key with all its arms, as it is while being changed or read. */
public final class KeyState {
  /** Brings together the keys that have no arms and the same counts. */
  public static final Comparator<KeyState> BY_COUNTS =
      Comparator.comparingLong(state ->
          state.armless == null
              ? 0
              : state.armless.evidence().trials() << 20 ^ state.armless.evidence().successes());

  /** Healthy clocks differ by less than this. */
  private static final long CLOCK_TOLERANCE_MILLIS = 1000;

  private final String key;
  private final Model model;
  private final Detail detail;
  private long clock;

  /** The number of the last journal entry that is included. */
  private long version;

  private long storedVersion;
  private long publishedAt;
  private boolean weightsPublished;
  private boolean modelChanged;
  private long changedAt;
  private long changedBy;
  private int timelineBytes;

  private Pool pool = Pool.EMPTY;
  private long readTo;
  private @Nullable Beliefs beliefs;

  private List<ArmState> deleted = List.of();

  // Millions of keys can be waiting to be published, and most have no arms, so they get no map.
  private @Nullable ArmState armless;
  private @Nullable NavigableMap<String, ArmState> named;

  /** Creates a key that has no evidence. */
  public KeyState(String key, Model model, Detail detail) {
    this.detail = detail;
    this.key = key;
    this.model = model;
  }

  public String key() {
    return key;
  }

  public Model model() {
    return model;
  }

  public Detail detail() {
    return detail;
  }

  /** Returns about how much of the heap the timelines take. */
  public int timelineBytes() {
    return timelineBytes;
  }

  /** Returns the time of the newest observation, by which all arms age. */
  public long clock() {
    return clock;
  }

  /** Returns the version of the stored copy, or 0 if there is none. */
  public long storedVersion() {
    return storedVersion;
  }

  public long publishedAt() {
    return publishedAt;
  }

  public boolean hasPublishedWeights() {
    return weightsPublished;
  }

  /** Returns true if the stored copy was published under other settings. */
  public boolean hasNewModel() {
    return modelChanged;
  }

  /** Returns when the key first changed since it was last published. */
  public long changedAt() {
    return changedAt;
  }

  /** Returns the journal entry that first changed the key since it was last published. */
  public long changedBy() {
    return changedBy;
  }

  /** Returns the arms that were forgotten, and are owed tombstones. */
  public List<ArmState> deleted() {
    return deleted;
  }

  public @Nullable ArmState arm(String name) {
    if (name.isEmpty()) {
      return armless;
    }
    return named == null ? null : named.get(name);
  }

  /** Returns the arms that have names, in name order. */
  public Collection<ArmState> namedArms() {
    return named == null ? List.of() : named.values();
  }

  /** Returns a list of every arm, with the one that has no name first. */
  public List<ArmState> arms() {
    List<ArmState> arms = new ArrayList<>(namedArms());
    if (armless != null) {
      arms.add(0, armless);
    }
    return arms;
  }

  public int size() {
    return namedArms().size() + (armless == null ? 0 : 1);
  }

  /**
   * Sets what the posteriors depend on besides the evidence: the model's pool, and the time to
   * which trials have aged.
   */
  public void reckonWith(Pool learned, long inputReadTo) {
    if (learned.epoch() != pool.epoch() || (inputReadTo != readTo && learned.delays() != null)) {
      beliefs = null;
    }
    pool = learned;
    readTo = inputReadTo;
  }

  void wasReadTo(long time) {
    readTo = Math.max(readTo, time);
  }

  public long readTo() {
    return readTo;
  }

  public Pool pool() {
    return pool;
  }

  LearnedPrior modelsPrior() {
    return model.learnsPrior() ? pool.prior() : LearnedPrior.NONE;
  }

  /** Returns what an arm's posterior rests on. One that was never seen has the prior. */
  public Belief belief(String name) {
    ArmState arm = arm(name);
    // Millions of keys can be held at once, and most need nothing worked out or remembered.
    if (arm != null
        && !(model.memory() instanceof Memory.Adaptive)
        && !arm.canMature(pool)
        && !(model.learnsPrior() && size() > 1)) {
      return Belief.of(model.grid(), arm.evidence().inUse(clock), Pending.NONE).with(modelsPrior());
    }
    return beliefs().of(name);
  }

  public Beliefs beliefs() {
    if (beliefs == null) {
      beliefs = new Beliefs(this);
    }
    return beliefs;
  }

  /**
   * Returns the arms whose last observation is more than the model's limit before {@code time},
   * once their alerts are judged. An arm that events have set stays, or a pause would end by
   * itself.
   */
  public List<ArmState> expiredAt(long time) {
    Duration limit = model.expireAfter();
    return limit == null
        ? List.of()
        : arms().stream()
            .filter(arm ->
                arm.unjudged() == null
                    && arm.settings() == null
                    && arm.evidence().newest() + limit.toMillis() <= time)
            .toList();
  }

  /** Notes that a journal entry is being applied. */
  public void changeBy(long entry, long now) {
    if (changedBy == 0) {
      changedBy = entry;
      changedAt = now;
    }
    version = entry;
  }

  public void add(ArmState arm) {
    beliefs = null;
    if (arm.name().isEmpty()) {
      armless = arm;
    } else {
      if (named == null) {
        named = new TreeMap<>();
      }
      named.put(arm.name(), arm);
    }
  }

  /**
   * Adds evidence to one of this key's arms. Evidence that is dated after now was dated by a clock
   * that was fast, and it is moved back to now. Otherwise everything that follows it would seem
   * old.
   *
   * @param rewards absent unless the trials have ids; then how many of the successes came as
   *     rewards
   */
  public void count(ArmState arm, Evidence delta, @Nullable Integer rewards, long now) {
    if (delta.newest() > now + CLOCK_TOLERANCE_MILLIS) {
      delta.moveBackTo(now);
    }
    if (clock > now + CLOCK_TOLERANCE_MILLIS) {
      clock = now;
      arms().forEach(each -> each.moveBackTo(now));
    }
    clock = Math.max(clock, delta.newest());
    timelineBytes -= arm.timelineBytes();
    arm.count(this, delta, rewards);
    timelineBytes += arm.timelineBytes();
    beliefs = null;
  }

  public void delete(ArmState arm) {
    beliefs = null;
    if (arm.name().isEmpty()) {
      armless = null;
    } else {
      requireNonNull(named).remove(arm.name());
    }
    if (arm.isKnownToReaders()) {
      deleted = Stream.concat(deleted.stream(), Stream.of(arm)).toList();
    }
    if (size() == 0) {
      clock = 0;
    }
  }

  public void markPublished(long now, boolean withWeights) {
    publishedAt = now;
    weightsPublished = withWeights;
  }

  /** Returns the key's own row, which also holds its evidence that has no arm. */
  public byte[] toRow() {
    Packer out = Packer.of(Format.KEY).number(version).number(model.fingerprint());
    out.number(clock).number(publishedAt).flag(weightsPublished);
    out.number(namedArms().size()).flag(armless != null);
    return (armless == null ? out : armless.write(out, readTo)).toBytes();
  }

  /** Returns a number that changes whenever the key changes or is published. */
  public long stamp() {
    return stamp(version, publishedAt);
  }

  private static long stamp(long version, long publishedAt) {
    return version * 0x9e3779b97f4a7c15L + publishedAt;
  }

  /** Returns the stamp in a key's own row, without reading its arms. */
  public static long stampIn(byte[] row) {
    return stamp(new Unpacker(Format.KEY, row).number(), publishedAtIn(row));
  }

  public static long publishedAtIn(byte[] row) {
    Unpacker in = new Unpacker(Format.KEY, row);
    // The version, the model's fingerprint and the clock come first.
    in.number();
    in.number();
    in.number();
    return in.number();
  }

  /** Fills an empty key from its own row. Returns how many rows of named arms go with it. */
  public int readRow(byte[] row, Table table) {
    Unpacker in = new Unpacker(Format.KEY, row);
    storedVersion = in.number();
    version = storedVersion;
    modelChanged = in.number() != model.fingerprint();
    clock = in.number();
    publishedAt = in.number();
    weightsPublished = in.flag();
    int namedArms = in.count();
    if (in.flag()) {
      readArm(ArmState.NO_ARM, in, table);
    }
    return namedArms;
  }

  /** Adds a stored arm. Under a new model it is owed a snapshot. */
  public void readArm(String name, Unpacker in, Table table) {
    ArmState arm = ArmState.read(name, in, this, () -> table.get(Section.ARCHIVES.key(key, name)));
    if (modelChanged) {
      arm.markChanged();
    }
    timelineBytes += arm.timelineBytes();
    add(arm);
  }
}
