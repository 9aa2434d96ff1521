package dev.credence.internal.storage;

/**
 * The kinds of stored row and shuffle record, each with the version that this release writes.
 *
 * <p>A value starts with its version. When a layout changes, raise that kind's version and keep
 * reading the old one. A field that is added at the end of a row needs no new version, because an
 * earlier release stops reading before it. A new kind of shuffle record starts at version 2, so
 * that the first release, which knows only version 1, stops on it with a clear message.
 */
public enum Format {
  KEY(1),
  ARM(1),
  FIRING_ALERT(1),
  LAST_FORGET(1),
  SETTINGS_FINGERPRINT(1),
  QUEUE_BOUNDS(1),
  /** Version 2 can hold rows, and packs UUIDs. */
  TRIAL_BLOCK(2),
  /** Version 2 adds the same fields as in {@link #TRIAL_EVENTS}, and the times of duplicates. */
  TRIAL_ROW(2),
  CHANGES(1),
  REQUESTS(1),
  REJECTS(1),
  /**
   * Version 2 adds when a reward was written, and by how much it missed its trial. Version 3 packs
   * UUIDs.
   */
  TRIAL_EVENTS(3),
  FORGETS(2),
  ATTRIBUTED_CHANGES(2),
  FENCE(1),
  POSITION(1),
  TIMELINE(1),
  ARCHIVE(1),
  WAITING_ALERTS(1),
  LESSON(1),
  POOL(1),
  POOL_MESSAGES(2),
  DELAY_COUNTS(1),
  MATURING(1);

  final int version;

  Format(int version) {
    this.version = version;
  }
}
