package dev.credence.internal.decision;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.evidence.PosteriorCache;
import dev.credence.internal.model.Rules;
import dev.credence.message.Choice;
import dev.credence.message.Decision;
import dev.credence.message.Picker;
import dev.credence.message.Request;
import dev.credence.message.Weights;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers requests. A key's weights are worked out again only once the key or its pool has changed.
 */
public final class Decider {
  private static final int MOST_CHOICES_REMEMBERED = 20_000;

  private record Options(String key, @Nullable List<String> arms, Set<String> leftOut) {}

  /** The picker is absent where nothing is left to choose. */
  private record Prepared(long stamp, long epoch, List<Choice> choices, @Nullable Picker picker) {}

  private final long seed;
  private final Choices choices;
  private final Cache<Options, Prepared> prepared =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MOST_CHOICES_REMEMBERED)
          .weigher(
              (Options options, Prepared known) ->
                  1 + known.choices.size() + options.leftOut.size())
          .build();

  public Decider(Rules rules, PosteriorCache posteriorCache) {
    seed = rules.seed();
    choices = new Choices(posteriorCache);
  }

  /** One request's weighings. It loads the key at most once, and only if one is not remembered. */
  private final class Weighing {
    final Request request;
    final long stamp;
    final long epoch;
    final Function<String, KeyState> loader;
    @Nullable KeyState state;
    @Nullable Function<Set<String>, List<Choice>> weigh;

    Weighing(Request request, long stamp, long epoch, Function<String, KeyState> loader) {
      this.request = request;
      this.stamp = stamp;
      this.epoch = epoch;
      this.loader = loader;
    }

    Prepared without(Collection<String> leftOut) {
      Options options = new Options(request.key(), request.arms(), Set.copyOf(leftOut));
      Prepared known = prepared.getIfPresent(options);
      if (known != null && known.stamp == stamp && known.epoch == epoch) {
        return known;
      }
      if (state == null || weigh == null) {
        state = loader.apply(request.key());
        weigh = choices.of(state, request.arms());
      }
      List<Choice> weighed = weigh.apply(options.leftOut);
      Prepared fresh =
          new Prepared(
              state.stamp(),
              state.pool().epoch(),
              weighed,
              canChoose(weighed) ? new Picker(seed, request.key(), weighed) : null);
      prepared.put(options, fresh);
      return fresh;
    }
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
    Weighing weighing = new Weighing(request, stamp, epoch, loader);
    List<String> leftOut = new ArrayList<>(requireNonNullElse(request.exclude(), List.of()));
    Prepared first = weighing.without(leftOut);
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
      leftOut.add(choice.choice());
      picker =
          slots.size() < requireNonNullElse(request.count(), 1)
              ? weighing.without(leftOut).picker
              : null;
    }
    Decision.Slot top = slots.get(0);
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
