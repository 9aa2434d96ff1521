package dev.credence.internal.timeline;

import dev.credence.internal.storage.Format;
import dev.credence.internal.storage.Packer;
import dev.credence.internal.storage.Unpacker;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An arm's timeline, in two parts. What arrived lately is in the arm's row, which is written with
 * every snapshot. The rest is in an archive row, which is written about once in eight steps and
 * read only when the steps are needed.
 */
public final class StoredTimeline {
  /**
   * For a busy arm with a full archive, this size makes the two rows' writes together the fewest
   * bytes.
   */
  private static final int MOST_RECENT_BYTES = 40;

  private Timeline recent = new Timeline();

  /** How many times the archive has been written. */
  private long archivings;

  private Supplier<byte @Nullable []> archiveRow = () -> null;

  /**
   * Whether the recent part has taken over the archive's steps, so that the archive must be
   * replaced.
   */
  private boolean holdsArchive;

  public void add(Step step, Resolution resolution, long clock) {
    recent.add(step, resolution, clock);
  }

  public int heapBytes() {
    return recent.bytes();
  }

  public boolean hasArchive() {
    return archivings > 0;
  }

  /** Returns a new list of the steps as they are held, for {@link Resolution#merge}. */
  public List<Step> unmerged() {
    byte[] row = hasArchive() && !holdsArchive ? archiveRow.get() : null;
    if (row == null) {
      return recent.unmerged();
    }
    Unpacker in = new Unpacker(Format.ARCHIVE, row);
    // A query can read the arm's row just before a commit, and the archive that has taken its steps
    // just after.
    boolean hasRecent = in.number() > archivings;
    List<Step> steps = Timeline.read(in, 0).unmerged();
    if (!hasRecent) {
      steps.addAll(recent.unmerged());
    }
    return steps;
  }

  /** Makes what is dated after a time as old as that time. */
  public void moveBackTo(long latest) {
    recent = Timeline.of(unmerged());
    recent.moveBackTo(latest);
    holdsArchive = hasArchive();
  }

  /**
   * Moves the recent steps to the archive if they have grown many, and then returns its new row.
   */
  public byte @Nullable [] archiveIfDue(long clock) {
    if (!holdsArchive && recent.bytes() <= MOST_RECENT_BYTES) {
      return null;
    }
    Timeline all = Timeline.of(Resolution.TIERED.merge(unmerged(), clock));
    Packer out = Packer.of(Format.ARCHIVE).number(++archivings);
    all.write(out, 0);
    byte[] row = out.toBytes();
    recent = new Timeline();
    holdsArchive = false;
    archiveRow = () -> row;
    return row;
  }

  public void write(Packer out, long anchor) {
    recent.write(out.number(archivings), anchor);
  }

  public void read(Unpacker in, long anchor, Supplier<byte @Nullable []> archive) {
    archivings = in.number();
    recent = Timeline.read(in, anchor);
    archiveRow = archive;
  }
}
