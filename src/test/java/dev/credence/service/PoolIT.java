package dev.credence.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.credence.internal.settings.Topic;
import dev.credence.internal.state.Rig;
import dev.credence.internal.state.Study;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import dev.credence.message.Reward;
import dev.credence.message.Snapshot;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class PoolIT {
  private static final int KEYS = 60;

  private static List<JsonNode> modelsSeenBy(List<Child> instances) {
    return instances.stream()
        .map(Api::new)
        .flatMap(api -> IntStream.range(0, 20).mapToObj(key -> api.json("/v1/model?key=k" + key)))
        .toList();
  }

  /** Sends a round of trials that are all mature, and returns how many had a reward. */
  private static long sendRound(Bed bed, int round) {
    Study study = new Study(round);
    Instant start = Rig.minute(100L * round);
    IntStream.range(0, KEYS)
        .forEach(key ->
            study.show(
                "k" + key,
                study.beta(0.1, 50),
                40,
                start,
                start.plusSeconds(600),
                random -> random.nextDouble(0, 10),
                Instant.now()));
    bed.send(
        study.events.stream()
            .map(event ->
                event instanceof Observation seen
                    ? seen.withTrialId(round + "-" + seen.trialId())
                    : event instanceof Reward reward
                        ? new Reward(round + "-" + reward.trialId(), null, null, reward.time())
                        : event)
            .toArray(Event[]::new));
    return study.events.stream().filter(Reward.class::isInstance).count();
  }

  private static void awaitAgreement(List<Child> instances, long rewards) {
    Bed.eventually(() ->
        assertThat(Set.copyOf(modelsSeenBy(instances)))
            .singleElement()
            .satisfies(model -> {
              assertThat(model.at("/delays/rewards").asLong()).isEqualTo(rewards);
              assertThat(model.at("/delays/medianSeconds").asDouble()).isCloseTo(300, within(90.0));
              assertThat(model.at("/prior/keys").asInt()).isEqualTo(KEYS);
              assertThat(model.at("/prior/mean").asDouble()).isCloseTo(0.1, within(0.02));
            }));
    Bed.eventually(() ->
        assertThat(
                instances.stream()
                    .map(instance ->
                        new Api(instance).json("/v1/ranking?limit=1000").path("snapshots"))
                    .distinct())
            .singleElement()
            .satisfies(ranking -> assertThat(ranking).hasSize(KEYS)));
  }

  @Test
  void threeInstancesAgreeOnThePoolThroughKills(@TempDir Path folder) {
    try (Bed bed =
        new Bed(
            folder,
            Brokers.shared(),
            "partitions: 4\nkafka: {session.timeout.ms: 6000}\nmodels: [{match: '*', prior: learned}]")) {
      List<Child> instances =
          new ArrayList<>(Stream.of("i0", "i1", "i2").map(bed::launch).toList());
      instances.forEach(Child::awaitRunning);
      long rewards = sendRound(bed, 0);
      awaitAgreement(instances, rewards);
      for (int round = 1; round <= 2; round++) {
        rewards += sendRound(bed, round);
        instances.get(round).kill();
        instances.set(round, bed.start("i" + round));
      }
      awaitAgreement(instances, rewards);
    }
  }

  @Test
  void aQuietArmMaturesToThePlainPosteriorThoughItsInstanceIsKilled(@TempDir Path folder) {
    try (Bed bed = new Bed(folder, Brokers.shared(), "")) {
      Supplier<List<Snapshot>> young =
          () ->
              bed.read(Topic.SNAPSHOTS, Snapshot.class).stream()
                  .filter(snapshot -> snapshot.key().equals("young"))
                  .toList();
      try (Child instance = bed.start("one")) {
        Study study = new Study(1);
        Instant now = Instant.now();
        study.show(
            "old",
            0.5,
            2000,
            now.minusSeconds(600),
            now.minusSeconds(60),
            random -> random.nextDouble(0.1, 0.3),
            now);
        study.show("young", 0.5, 200, now.minusSeconds(1), now, random -> 1, now);
        bed.send(study.events.toArray(Event[]::new));
        Bed.eventually(() ->
            assertThat(young.get())
                .as(instance::output)
                .anyMatch(snapshot -> snapshot.pending() != null));
      }
      bed.start("one");
      Bed.eventually(() ->
          assertThat(young.get())
              .last()
              .satisfies(snapshot -> {
                assertThat(snapshot.pending()).isNull();
                assertThat(snapshot.estimate().mean()).isCloseTo(1.0 / 202, within(1e-5));
              }));
    }
  }
}
