package dev.credence.internal.topology;

import java.util.Map;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorNode;
import org.apache.kafka.streams.processor.internals.ProcessorRecordContext;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.internals.CacheFlushListener;
import org.apache.kafka.streams.state.internals.CachedStateStore;
import org.jspecify.annotations.Nullable;

/**
 * Lets a processor forward what it holds just before its task commits. Streams offers that only to
 * the caches of stores, so this poses as one, and stores nothing.
 *
 * <p>That interface is internal to Streams. So nothing is held back until Streams has been seen to
 * call it, and a version that never does is only slower.
 */
final class BeforeCommit implements StateStore, CachedStateStore<Void, Void> {
  static final String NAME = "sums";

  private final String name;
  private boolean open;
  private boolean isCalled;
  private @Nullable InternalProcessorContext<?, ?> context;
  private @Nullable ProcessorNode<?, ?, ?, ?> node;
  private Runnable action = () -> {};

  /** The record for which the action was last requested, if it has not run since. */
  private @Nullable ProcessorRecordContext requestedFor;

  private BeforeCommit(String name) {
    this.name = name;
  }

  /** Call this while the processor is being initialized. */
  void attach(ProcessorContext<?, ?> given, Runnable forward) {
    context = given instanceof InternalProcessorContext<?, ?> internal ? internal : null;
    node = context == null ? null : context.currentNode();
    action = forward;
    requestedFor = null;
  }

  /**
   * Asks for the action to run before the next commit. Returns false if that cannot be relied on.
   */
  boolean request() {
    requestedFor = isCalled && context != null ? context.recordContext() : null;
    return requestedFor != null;
  }

  @Override
  public void flushCache() {
    isCalled = true;
    if (context == null || requestedFor == null) {
      return;
    }
    ProcessorNode<?, ?, ?, ?> outerNode = context.currentNode();
    ProcessorRecordContext outerRecord = context.recordContext();
    context.setCurrentNode(node);
    context.setRecordContext(requestedFor);
    requestedFor = null;
    try {
      action.run();
    } finally {
      context.setCurrentNode(outerNode);
      context.setRecordContext(outerRecord);
    }
  }

  @Override
  public void clearCache() {}

  @Override
  public boolean setFlushListener(CacheFlushListener<Void, Void> listener, boolean sendOldValues) {
    return false;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void init(StateStoreContext storeContext, StateStore root) {
    storeContext.register(root, (key, value) -> {});
    open = true;
  }

  @Override
  public void close() {
    open = false;
    requestedFor = null;
  }

  @Override
  public boolean persistent() {
    return false;
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  /** Builds the store, which has no changelog. */
  record Builder(String name) implements StoreBuilder<BeforeCommit> {
    @Override
    public BeforeCommit build() {
      return new BeforeCommit(name);
    }

    @Override
    public Builder withCachingEnabled() {
      return this;
    }

    @Override
    public Builder withCachingDisabled() {
      return this;
    }

    @Override
    public Builder withLoggingEnabled(Map<String, String> config) {
      return this;
    }

    @Override
    public Builder withLoggingDisabled() {
      return this;
    }

    @Override
    public Map<String, String> logConfig() {
      return Map.of();
    }

    @Override
    public boolean loggingEnabled() {
      return false;
    }
  }
}
