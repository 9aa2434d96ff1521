package dev.credence.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.Javalin;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The least that a write through HTTP could cost: send the body to Kafka, and wait. */
public final class BareHandler {
  private BareHandler() {}

  public static void main(String[] args) {
    Producer<byte[], byte[]> producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", args[0], "linger.ms", 0),
            new ByteArraySerializer(),
            new ByteArraySerializer());
    Javalin server =
        Javalin.create(config ->
            config.routes.post(
                "/v1/{any}",
                context -> {
                  producer
                      .send(
                          new ProducerRecord<>(
                              "bare",
                              context.queryParam("key").getBytes(UTF_8),
                              context.bodyAsBytes()))
                      .get();
                  context.result("{}");
                }));
    System.out.println("http://127.0.0.1:" + server.start("127.0.0.1", 0).port() + " is running");
  }
}
