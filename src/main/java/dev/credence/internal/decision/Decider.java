package dev.credence.internal.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.credence.internal.evidence.Estimator;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.model.Rules;
import dev.credence.message.Choice;
import dev.credence.message.Decision;
import dev.credence.message.Picker;
import dev.credence.message.Request;
import dev.credence.message.Weights;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Answers requests. A key's weights are worked out again only once the key or its pool has changed.
 */
public final class Decider {
  /** Each shard has a decider, and queries have one more. */
  private static final long MOST_BYTES_REMEMBERED =
      Math.clamp(Runtime.getRuntime().maxMemory() / 256, 3L << 20, 16L << 20);

  private static final int CHOICE_BYTES = 150;

  private record Options(
      String key,
      @Nullable List<String> arms,
      Set<String> excluded,
      boolean hasLaterSlots,
      Set<String> taken) {}

  /**
   * The picker is absent where nothing is left to choose. Only a first slot that has later ones can
   * weigh those.
   */
  private record Prepared(
      long stamp,
      long epoch,
      List<Choice> choices,
      @Nullable Picker picker,
      Choices.@Nullable LaterSlots later) {}

  private final long seed;
  private final Choices choices;
  private final Cache<Options, Prepared> prepared =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MOST_BYTES_REMEMBERED)
          .weigher((Options options, Prepared known) ->
              CHOICE_BYTES * (1 + known.choices.size() + options.excluded.size())
                  + (known.later == null ? 0 : known.later.bytes()))
          .build();

  public Decider(Rules rules, Estimator estimator) {
    seed = rules.seed();
    choices = new Choices(estimator);
  }

  private Prepared firstSlot(
      Options options, long stamp, long epoch, Function<String, KeyState> loader) {
    return remembered(
        options,
        stamp,
        epoch,
        () -> {
          KeyState state = loader.apply(options.key);
          Choices.Weighed weighed = choices.of(state, options.arms, options.excluded);
          return new Prepared(
              state.stamp(),
              state.pool().epoch(),
              weighed.first(),
              picker(options, weighed.first()),
              options.hasLaterSlots ? weighed.later() : null);
        });
  }

  private Prepared laterSlot(Options options, Prepared first, List<Decision.Slot> earlier) {
    Set<String> taken = earlier.stream().map(Decision.Slot::choice).collect(Collectors.toSet());
    return remembered(
        new Options(options.key, options.arms, options.excluded, true, taken),
        first.stamp,
        first.epoch,
        () -> {
          List<Choice> left = requireNonNull(first.later).choices().apply(taken);
          return new Prepared(first.stamp, first.epoch, left, picker(options, left), null);
        });
  }

  private Prepared remembered(Options options, long stamp, long epoch, Supplier<Prepared> afresh) {
    Prepared known = prepared.getIfPresent(options);
    if (known == null || known.stamp != stamp || known.epoch != epoch) {
      known = afresh.get();
      prepared.put(options, known);
    }
    return known;
  }

  private @Nullable Picker picker(Options options, List<Choice> weighed) {
    return canChoose(weighed) ? new Picker(seed, options.key, weighed) : null;
  }

  /** Returns false if every arm is paused, or has a share of 0. */
  public static boolean canChoose(List<Choice> choices) {
    return choices.stream().anyMatch(choice -> choice.probability() > 0);
  }

  /**
   * Takes the key's stamp and its pool's epoch. Throws {@link BadInput} if the request has nothing
   * to choose among.
   */
  public Decision decide(
      Request request, long stamp, long epoch, Function<String, KeyState> loader, long now) {
    int count = requireNonNullElse(request.count(), 1);
    Options options =
        new Options(
            request.key(),
            request.arms(),
            Set.copyOf(requireNonNullElse(request.exclude(), List.of())),
            count > 1,
            Set.of());
    Prepared first = firstSlot(options, stamp, epoch, loader);
    // A picker that cannot be made says why.
    Picker picker =
        requireNonNullElseGet(first.picker, () -> new Picker(seed, request.key(), first.choices));
    String id = request.id() != null ? request.id() : UUID.randomUUID().toString();
    List<String> names =
        request.count() == null ? List.of() : first.choices.stream().map(Choice::choice).toList();
    List<Decision.Slot> slots = new ArrayList<>();
    while (picker != null) {
      Choice choice = pick(picker, id, request.stickyKey(), slots.size());
      slots.add(
          new Decision.Slot(
              choice.choice(),
              slots.isEmpty() ? first.choices.indexOf(choice) : names.indexOf(choice.choice()),
              choice.probability(),
              choice.value()));
      picker = slots.size() < count ? laterSlot(options, first, slots).picker : null;
    }
    Decision.Slot top = slots.getFirst();
    return new Decision(
        id,
        request.key(),
        Instant.ofEpochMilli(now),
        "request",
        top.choice(),
        top.index(),
        top.probability(),
        top.value(),
        request.explain() ? first.choices : null,
        request.count() == null ? null : List.copyOf(slots));
  }

  /**
   * A draw by id depends on the choices, so it is new in each slot. A sticky one is made so, or its
   * probability would be false.
   */
  private static Choice pick(Picker picker, String id, @Nullable String stickyKey, int slot) {
    return stickyKey == null
        ? picker.pick(id)
        : picker.pickSticky(slot == 0 ? stickyKey : stickyKey + '\0' + slot);
  }

  public Decision decideOnUpdate(Weights weights, long now) {
    String id = UUID.randomUUID().toString();
    Choice choice = weights.picker(seed).pick(id);
    return new Decision(
        id,
        weights.key(),
        Instant.ofEpochMilli(now),
        "update",
        choice.choice(),
        weights.choices().indexOf(choice),
        choice.probability(),
        choice.value(),
        null,
        null);
  }
}
