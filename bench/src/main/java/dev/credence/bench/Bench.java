package dev.credence.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Runs the benchmarks that are named, and writes the workloads' events per second as JSON. */
public final class Bench {
  private Bench() {}

  public static void main(String[] args) throws Exception {
    List<String> names = new ArrayList<>(List.of(args));
    boolean quick = names.remove("--quick");
    boolean flink = names.remove(Contender.FLINK);
    List<Contender> only =
        Arrays.stream(Contender.values())
            .filter(contender -> names.remove(contender.label()) || (flink && contender.isFlink()))
            .toList();
    if (names.isEmpty()) {
      Workload.RACED.stream().map(Workload::label).forEach(names::add);
    }
    Map<String, Map<String, Long>> results = new LinkedHashMap<>();
    for (String name : names) {
      System.out.println(name);
      switch (name) {
        case "draws" -> org.openjdk.jmh.Main.main(new String[] {DrawBench.class.getName()});
        case "p-best" -> BestArmBench.run();
        case "snapshots" -> SnapshotBench.run();
        case "decoders" -> DecoderBench.run();
        case "latency" -> LatencyBench.run(quick);
        case "http" -> HttpBench.run(quick);
        case "scale" -> ScaleBench.run(quick);
        case "features" -> FeatureBench.run();
        case "commands" -> CommandBench.run(quick);
        default -> {
          results.put(
              name,
              race(Workload.valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_')), only, quick));
          new ObjectMapper()
              .writerWithDefaultPrettyPrinter()
              .writeValue(new File("bench/target/results.json"), results);
        }
      }
    }
  }

  private static Map<String, Long> race(Workload workload, List<Contender> only, boolean quick)
      throws Exception {
    Map<Contender, List<Race.Result>> runs = new EnumMap<>(Contender.class);
    try (Stage stage = new Stage()) {
      Race race =
          new Race(
              stage,
              workload.write(stage, workload.events(quick)),
              workload.settings(stage.folder));
      if (quick) {
        // A real broker has long been running. With one round, the first contender alone would pay
        // for its cold code.
        race.run(only.isEmpty() ? Contender.CREDENCE : only.getFirst());
      }
      for (int round = 0; round < (quick ? 1 : 3); round++) {
        for (Contender contender : only.isEmpty() ? workload.contenders() : only) {
          List<Race.Result> earlier = runs.computeIfAbsent(contender, _ -> new ArrayList<>());
          // A run of over a minute is steady enough to stand alone.
          if (earlier.isEmpty() || earlier.get(0).seconds() < 60) {
            earlier.add(race.run(contender));
          }
        }
      }
    }
    Map<String, Long> medians = new LinkedHashMap<>();
    runs.forEach((contender, all) -> {
      Race.Result median =
          all.stream()
              .sorted(Comparator.comparingDouble(Race.Result::seconds))
              .toList()
              .get(all.size() / 2);
      medians.put(contender.label(), median.eventsPerSecond());
      if (contender.isFlink()) {
        medians.merge(Contender.FLINK, median.eventsPerSecond(), Math::max);
      }
      System.out.printf(
          "  %-14s %s; all runs %s%n",
          contender.label(), median, all.stream().map(Race.Result::eventsPerSecond).toList());
    });
    return medians;
  }
}
