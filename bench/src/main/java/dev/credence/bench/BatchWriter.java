package dev.credence.bench;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ProduceRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.utils.Utils;

/**
 * Writes whole batches to a lone broker, as a producer would. Real producers run on other machines.
 * Here Kafka's own would take up to a core from what is being measured.
 */
final class BatchWriter implements AutoCloseable {
  /** This is the last version in which topics go by name. */
  private static final short VERSION = 12;

  private final Socket socket;
  private int requests;

  BatchWriter(String server) throws IOException {
    socket = new Socket(Utils.getHost(server), Utils.getPort(server));
    socket.setTcpNoDelay(true);
  }

  /** Returns once the broker has the records. */
  void write(String topic, int partition, SimpleRecord... records) throws IOException {
    ProduceRequestData data = new ProduceRequestData().setAcks((short) -1).setTimeoutMs(30_000);
    data.topicData()
        .add(
            new ProduceRequestData.TopicProduceData()
                .setName(topic)
                .setPartitionData(
                    List.of(
                        new ProduceRequestData.PartitionProduceData()
                            .setIndex(partition)
                            .setRecords(
                                MemoryRecords.withRecords(Compression.lz4().build(), records)))));
    RequestHeader header = new RequestHeader(ApiKeys.PRODUCE, VERSION, "bench", requests++);
    byte[] request = Utils.toArray(new ProduceRequest(data, VERSION).serializeWithHeader(header));
    DataOutputStream out = new DataOutputStream(socket.getOutputStream());
    out.writeInt(request.length);
    out.write(request);

    DataInputStream in = new DataInputStream(socket.getInputStream());
    AbstractResponse.parseResponse(ByteBuffer.wrap(in.readNBytes(in.readInt())), header)
        .errorCounts()
        .keySet()
        .forEach(Errors::maybeThrow);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
