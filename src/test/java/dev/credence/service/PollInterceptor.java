package dev.credence.service;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** A user's interceptor that looks only at polls. */
interface PollInterceptor extends ConsumerInterceptor<byte[], byte[]> {
  @Override
  default void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  default void configure(Map<String, ?> config) {}

  @Override
  default void close() {}
}
