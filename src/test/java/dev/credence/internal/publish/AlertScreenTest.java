package dev.credence.internal.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.credence.internal.settings.Configuration;
import dev.credence.internal.state.Analysis;
import dev.credence.internal.state.Rig;
import dev.credence.message.Observation;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class AlertScreenTest {
  private static final List<String> MODELS =
      List.of(
          "memory: all",
          "memory: {halfLife: 3h}",
          "memory: {window: 5h}, inspection: {sensitivity: 0.9, specificity: 0.97}",
          "memory: {halfLife: 1h}, grid: [0.01, 0.05, 0.1, 0.11, 0.2, 0.4]");

  /** The service screens nothing, so one that publishes after each event is the reference. */
  @Property(seed = "1", tries = 24)
  void anAnalysisFindsTheAlertsThatCheckingEveryPosteriorFinds(@ForAll long seed) {
    Random random = new Random(seed);
    String yaml =
        "models: [{match: k, prior: {mean: 0.1, strength: 20}, %s, alerts: [{name: high, above: 0.12, confidence: 0.9}, {name: low, below: 0.06}]}]"
            .formatted(MODELS.get(random.nextInt(MODELS.size())));
    Rig service = new Rig(yaml);
    Rig found = new Rig(yaml);
    Analysis analysis = new Analysis(Configuration.parse(yaml).rules(), true, found, found.now);
    int lot = 1 + random.nextInt(40);
    for (int minute = 0; minute < 1500; minute++) {
      double rate = minute / 250 % 2 == 0 ? 0.01 : 0.35;
      Observation seen =
          Observation.counted("k", random.doubles(lot).filter(u -> u < rate).count(), lot)
              .withTime(Rig.minute(minute));
      service.send(seen).publish();
      analysis.add(seen, found);
    }
    assertThat(changes(found)).isNotEmpty().isEqualTo(changes(service));
  }

  private static List<String> changes(Rig rig) {
    return rig.alerts.stream().map(a -> a.alert() + " " + a.state() + " " + a.trials()).toList();
  }
}
