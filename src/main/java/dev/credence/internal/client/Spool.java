package dev.credence.internal.client;

import dev.credence.internal.settings.Configuration;
import dev.credence.internal.settings.Topic;
import dev.credence.message.Event;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Collects events in a temporary file, then sends them in one transaction. So input of any size, a
 * pipe included, is checked before anything is sent, and arrives whole or not at all.
 */
public final class Spool implements AutoCloseable {
  private static final int BUFFER = 1 << 16;
  private static final Duration LONGEST_TRANSACTION = Duration.ofMinutes(15);

  private final Configuration settings;
  private final String topic;
  private final FileChannel file;
  private final DataOutputStream out;
  private long count;

  /** Starts an empty spool for one of the input topics. */
  public Spool(Configuration settings, Topic topic) throws IOException {
    this.settings = settings;
    this.topic = settings.topic(topic);
    file =
        FileChannel.open(
            Files.createTempFile("credence-send", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER));
  }

  /** Adds an event. */
  public void add(Event event) {
    ProducerRecord<byte[], byte[]> record = EventRecords.of(settings, event);
    try {
      for (byte[] part : List.of(record.key(), record.value())) {
        out.writeInt(part.length);
        out.write(part);
      }
    } catch (IOException e) {
      throw new ClusterProblem("cannot write a temporary file", e);
    }
    count++;
  }

  /** Returns how many events have been added. */
  public long count() {
    return count;
  }

  /** Sends every event, and reports how many are done as it goes. */
  public void send(Clients clients, LongConsumer progress) throws IOException {
    out.flush();
    DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER));
    // If this process is killed, readers wait for the transaction to time out; so keep that short.
    long timeout = Math.min(LONGEST_TRANSACTION.toMillis(), 20_000 + count / 20);
    Map<String, Object> config =
        Map.of(
            ProducerConfig.TRANSACTIONAL_ID_CONFIG,
            settings.name() + "-send-" + UUID.randomUUID(),
            ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
            (int) timeout);
    // Closing aborts an open transaction, so Ctrl-C holds no reader up.
    try (Producer<byte[], byte[]> producer = clients.producer(config)) {
      Thread abort = new Thread(producer::close);
      Runtime.getRuntime().addShutdownHook(abort);
      producer.initTransactions();
      producer.beginTransaction();
      for (long sent = 0; sent < count; sent++) {
        var _ =
            producer.send(
                new ProducerRecord<>(
                    topic, in.readNBytes(in.readInt()), in.readNBytes(in.readInt())));
        progress.accept(sent);
      }
      commit(producer);
      Runtime.getRuntime().removeShutdownHook(abort);
    } catch (KafkaException e) {
      throw new ClusterProblem("cannot write to " + topic, e);
    }
  }

  private void commit(Producer<byte[], byte[]> producer) {
    try {
      producer.commitTransaction();
    } catch (TimeoutException e) {
      throw new ClusterProblem(
          "Kafka did not confirm the commit, so " + topic + " has all of the file or none of it",
          e);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
