package dev.credence.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The job in Flink: counts in heap state, and a timer that publishes a changed key after a second.
 */
public final class FlinkPeer {
  private FlinkPeer() {}

  public static void main(String[] args) throws Exception {
    String output = args[1] + ".snapshots";
    Configuration config =
        Configuration.fromMap(
            Map.of(
                "state.backend.type", "hashmap",
                "pipeline.object-reuse", "true",
                "pipeline.generic-types", "false",
                "execution.checkpointing.interval", "1s",
                "execution.checkpointing.dir", Path.of(args[1]).toAbsolutePath().toUri().toString(),
                "restart-strategy.type", "none",
                "rest.bind-address", "127.0.0.1"));
    StreamExecutionEnvironment environment =
        StreamExecutionEnvironment.createLocalEnvironment(PeerParts.cores(), config);
    KafkaSource<Tuple2<String, Boolean>> source =
        KafkaSource.<Tuple2<String, Boolean>>builder()
            .setProperties(PeerParts.consumer(args[0]))
            .setTopics(Workload.TOPIC)
            .setStartingOffsets(OffsetsInitializer.earliest())
            .setValueOnlyDeserializer(new Parse())
            .build();
    KafkaRecordSerializationSchema<Tuple3<String, Long, Long>> snapshots =
        (counts, context, time) ->
            new ProducerRecord<>(
                output,
                counts.f0.getBytes(UTF_8),
                PeerParts.snapshot(counts.f0, counts.f1, counts.f2));
    environment
        .fromSource(source, WatermarkStrategy.noWatermarks(), "events")
        .keyBy(event -> event.f0, Types.STRING)
        .process(new Count())
        .sinkTo(
            KafkaSink.<Tuple3<String, Long, Long>>builder()
                .setBootstrapServers(args[0])
                .setKafkaProducerConfig(PeerParts.producer())
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix(args[1])
                .setRecordSerializer(snapshots)
                .build());
    environment.execute();
  }

  private static final class Parse extends AbstractDeserializationSchema<Tuple2<String, Boolean>> {
    @Override
    public Tuple2<String, Boolean> deserialize(byte[] value) {
      PeerParts.Parsed event = PeerParts.parse(value);
      return Tuple2.of(event.key(), event.success());
    }
  }

  private static final class Count
      extends KeyedProcessFunction<String, Tuple2<String, Boolean>, Tuple3<String, Long, Long>> {
    /** Successes, trials, and 1 while a timer is set. Heap state can be changed in place. */
    private transient ValueState<long[]> state;

    @Override
    public void open(OpenContext context) {
      state = getRuntimeContext().getState(new ValueStateDescriptor<>("counts", long[].class));
    }

    @Override
    public void processElement(
        Tuple2<String, Boolean> event, Context context, Collector<Tuple3<String, Long, Long>> out)
        throws IOException {
      long[] counts = state.value();
      if (counts == null) {
        counts = new long[3];
        state.update(counts);
      }
      counts[0] += event.f1 ? 1 : 0;
      counts[1]++;
      if (counts[2] == 0) {
        counts[2] = 1;
        context
            .timerService()
            .registerProcessingTimeTimer(context.timerService().currentProcessingTime() + 1000);
      }
    }

    @Override
    public void onTimer(
        long time, OnTimerContext context, Collector<Tuple3<String, Long, Long>> out)
        throws IOException {
      long[] counts = state.value();
      counts[2] = 0;
      out.collect(Tuple3.of(context.getCurrentKey(), counts[0], counts[1]));
    }
  }
}
