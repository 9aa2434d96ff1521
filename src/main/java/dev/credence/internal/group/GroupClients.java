package dev.credence.internal.group;

import static java.util.Objects.requireNonNull;

import dev.credence.internal.client.Offsets;
import dev.credence.internal.cluster.Position;
import dev.credence.internal.cluster.PositionLog;
import dev.credence.internal.cluster.Positions;
import dev.credence.internal.reading.PollBatches;
import dev.credence.internal.settings.Configuration;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/** Makes the clients that Streams runs the service with, and holds what they share. */
public final class GroupClients extends DefaultKafkaClientSupplier {
  /** All the threads' polls together may take this share of the heap. */
  private static final double POLLS_HEAP_SHARE = 1.0 / 16;

  private final Configuration settings;
  private final Positions positions;
  private final PositionLog log;
  private final LiveTopics topics;
  private final Assignments assignments;
  private final Resumption resumption;
  private final Stalls stalls;
  private final List<Admin> admins = new CopyOnWriteArrayList<>();
  private final long pollBytes;
  private final AtomicInteger unfinished = new AtomicInteger();

  /** The positions are those that the cluster was prepared with. */
  public GroupClients(
      Configuration settings,
      Admin admin,
      Positions positions,
      int threads,
      Consumer<String> notices) {
    admins.add(admin);
    Offsets offsets = new Offsets(admin, settings.name());
    this.settings = settings;
    this.positions = positions;
    log = new PositionLog(settings, offsets);
    topics = new LiveTopics(settings, offsets, positions.stateTopics(), notices);
    assignments = new Assignments(settings, notices);
    resumption = new Resumption(settings, offsets, log, notices);
    stalls =
        new Stalls(
            offsets,
            topics,
            assignments,
            () -> settings.registry() != null && settings.registry().outage().isPresent());
    pollBytes = (long) (POLLS_HEAP_SHARE * Runtime.getRuntime().maxMemory() / threads);
  }

  public LiveTopics topics() {
    return topics;
  }

  public Assignments assignments() {
    return assignments;
  }

  public Stalls stalls() {
    return stalls;
  }

  /**
   * Returns true if every transaction that began has committed. When one fails during a close,
   * Streams 4.4 still commits its writes to the local stores, and the next start would count those
   * events twice. One that was aborted long ago makes this false too, which only costs a rebuild of
   * the stores.
   */
  public boolean allCommitted() {
    return unfinished.get() == 0;
  }

  /**
   * Fails the look-ups that threads are waiting for, which would otherwise be tried again for
   * minutes.
   */
  public void abandonLookUps() {
    admins.forEach(admin -> admin.close(Duration.ZERO));
  }

  @Override
  public Admin getAdmin(Map<String, Object> config) {
    Admin admin = super.getAdmin(config);
    admins.add(admin);
    return admin;
  }

  @Override
  public org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> getConsumer(
      Map<String, Object> given) {
    Map<String, Object> config = new HashMap<>(given);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    config.put(
        ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, SharedInputsAssignor.class.getName());
    config.put(SharedInputsAssignor.ASSIGNMENTS_CONFIG, assignments);
    Map<TopicPartition, Uuid> own = assignments.ofThread(threadOf(config));
    own.clear();
    PollBatches batches =
        new PollBatches(
            settings,
            partition ->
                positions
                    .offset(Position.Kind.ANSWERED, partition, requireNonNull(own.get(partition)))
                    .orElse(0));
    return new InputConsumer(
        config, pollBytes, topics, own, resumption, new SchemaGate(settings), batches);
  }

  @Override
  public org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> getRestoreConsumer(
      Map<String, Object> config) {
    return new BoundedConsumer(config, pollBytes);
  }

  @Override
  public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
    return new PositionProducer(
        config, log, topics, assignments.ofThread(threadOf(config)), unfinished);
  }

  /** Streams names each client after its thread. */
  private static String threadOf(Map<String, Object> config) {
    return String.valueOf(config.get(CommonClientConfigs.CLIENT_ID_CONFIG))
        .replaceFirst("-(consumer|producer)$", "");
  }
}
