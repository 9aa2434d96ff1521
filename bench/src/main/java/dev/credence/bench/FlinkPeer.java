package dev.credence.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The job in Flink: counts in heap state, and a timer that publishes a changed key after a second.
 * Its arguments are the servers, its name, the kind of events, and whether it sums before its
 * shuffle.
 */
public final class FlinkPeer {
  /** A key, and what is added to its successes and its trials. */
  private static final TypeInformation<Tuple3<String, Long, Long>> COUNTS =
      Types.TUPLE(Types.STRING, Types.LONG, Types.LONG);

  private FlinkPeer() {}

  public static void main(String[] args) throws Exception {
    String output = args[1] + ".snapshots";
    Configuration config =
        Configuration.fromMap(
            Map.of(
                "state.backend.type",
                "hashmap",
                "pipeline.object-reuse",
                "true",
                "pipeline.generic-types",
                "false",
                "execution.checkpointing.interval",
                "1s",
                "execution.checkpointing.dir",
                Path.of(args[1]).toAbsolutePath().toUri().toString(),
                "restart-strategy.type",
                "none",
                "rest.bind-address",
                "127.0.0.1"));
    StreamExecutionEnvironment environment =
        StreamExecutionEnvironment.createLocalEnvironment(PeerParts.cores(), config);
    DataStream<Tuple3<String, Long, Long>> added =
        args[2].equals("clicks")
            ? read(environment, args[0], new ParseClicks())
                .keyBy(event -> event.f0, Types.STRING)
                .process(new Join())
            : read(environment, args[0], new Parse());
    if (Boolean.parseBoolean(args[3])) {
      added = added.transform("sum", COUNTS, new Sum());
    }
    KafkaRecordSerializationSchema<Tuple3<String, Long, Long>> snapshots =
        (counts, context, time) ->
            new ProducerRecord<>(
                output,
                counts.f0.getBytes(UTF_8),
                PeerParts.snapshot(counts.f0, counts.f1, counts.f2));
    added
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

  private static <T> DataStream<T> read(
      StreamExecutionEnvironment environment,
      String servers,
      AbstractDeserializationSchema<T> parse) {
    return environment.fromSource(
        KafkaSource.<T>builder()
            .setProperties(PeerParts.consumer(servers))
            .setTopics(Workload.TOPIC)
            .setStartingOffsets(OffsetsInitializer.earliest())
            .setValueOnlyDeserializer(parse)
            .build(),
        WatermarkStrategy.noWatermarks(),
        "events");
  }

  private static final class Parse
      extends AbstractDeserializationSchema<Tuple3<String, Long, Long>> {
    @Override
    public Tuple3<String, Long, Long> deserialize(byte[] value) {
      PeerParts.Parsed event = PeerParts.parse(value);
      return Tuple3.of(event.key(), event.success() ? 1L : 0L, 1L);
    }
  }

  /** Gives the id, and a view's key or for a click the empty text. */
  private static final class ParseClicks
      extends AbstractDeserializationSchema<Tuple2<String, String>> {
    @Override
    public Tuple2<String, String> deserialize(byte[] value) {
      PeerParts.Parsed event = PeerParts.parse(value);
      return Tuple2.of(event.id(), event.success() ? "" : event.key());
    }
  }

  /** Counts each view once, and its click once, in whichever order they come. */
  private static final class Join
      extends KeyedProcessFunction<String, Tuple2<String, String>, Tuple3<String, Long, Long>> {
    /** The view's key, or the empty text before the view has come; and whether the click has. */
    private transient ValueState<Tuple2<String, Boolean>> state;

    @Override
    public void open(OpenContext context) {
      ValueStateDescriptor<Tuple2<String, Boolean>> trial =
          new ValueStateDescriptor<>("trial", Types.TUPLE(Types.STRING, Types.BOOLEAN));
      trial.enableTimeToLive(StateTtlConfig.newBuilder(Duration.ofHours(1)).build());
      state = getRuntimeContext().getState(trial);
    }

    @Override
    public void processElement(
        Tuple2<String, String> event, Context context, Collector<Tuple3<String, Long, Long>> out)
        throws IOException {
      Tuple2<String, Boolean> known =
          Objects.requireNonNullElseGet(state.value(), () -> Tuple2.of("", false));
      boolean isClick = event.f1.isEmpty();
      if (isClick ? known.f1 : !known.f0.isEmpty()) {
        return;
      }
      Tuple2<String, Boolean> trial = Tuple2.of(isClick ? known.f0 : event.f1, isClick || known.f1);
      state.update(trial);
      if (!trial.f0.isEmpty()) {
        out.collect(Tuple3.of(trial.f0, trial.f1 ? 1L : 0L, isClick ? 0L : 1L));
      }
    }
  }

  /** Sums by key, and holds nothing over a checkpoint. */
  private static final class Sum extends AbstractStreamOperator<Tuple3<String, Long, Long>>
      implements OneInputStreamOperator<Tuple3<String, Long, Long>, Tuple3<String, Long, Long>> {
    private static final int EVENTS_SUMMED = 200_000;
    private final Map<String, long[]> sums = new HashMap<>();
    private int events;

    @Override
    public void processElement(StreamRecord<Tuple3<String, Long, Long>> record) {
      long[] sum = sums.computeIfAbsent(record.getValue().f0, key -> new long[2]);
      sum[0] += record.getValue().f1;
      sum[1] += record.getValue().f2;
      if (++events == EVENTS_SUMMED) {
        flush();
      }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
      flush();
    }

    private void flush() {
      sums.forEach(
          (key, sum) -> output.collect(new StreamRecord<>(Tuple3.of(key, sum[0], sum[1]))));
      sums.clear();
      events = 0;
    }
  }

  private static final class Count
      extends KeyedProcessFunction<String, Tuple3<String, Long, Long>, Tuple3<String, Long, Long>> {
    /** Successes, trials, and 1 while a timer is set. Heap state can be changed in place. */
    private transient ValueState<long[]> state;

    @Override
    public void open(OpenContext context) {
      state = getRuntimeContext().getState(new ValueStateDescriptor<>("counts", long[].class));
    }

    @Override
    public void processElement(
        Tuple3<String, Long, Long> added,
        Context context,
        Collector<Tuple3<String, Long, Long>> out)
        throws IOException {
      long[] counts = state.value();
      if (counts == null) {
        counts = new long[3];
        state.update(counts);
      }
      counts[0] += added.f1;
      counts[1] += added.f2;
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
