package dev.credence.internal.decision;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.evidence.PosteriorCache;
import dev.credence.internal.model.Rules;
import dev.credence.message.BadInput;
import dev.credence.message.Choice;
import dev.credence.message.Decision;
import dev.credence.message.Picker;
import dev.credence.message.Reason;
import dev.credence.message.Request;
import dev.credence.message.Weights;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers requests. A key's weights are worked out again only once the key or its pool has changed.
 */
public final class Decider {
  private static final int MOST_CHOICES_REMEMBERED = 20_000;

  private record Options(String key, @Nullable List<String> arms) {}

  private record Prepared(long stamp, long epoch, Picker picker) {}

  private final long seed;
  private final Choices choices;
  private final Cache<Options, Prepared> prepared =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MOST_CHOICES_REMEMBERED)
          .weigher((Options options, Prepared known) -> known.picker.choices().size())
          .build();

  public Decider(Rules rules, PosteriorCache posteriorCache) {
    seed = rules.seed();
    choices = new Choices(posteriorCache);
  }

  /**
   * Takes the key's stamp and its pool's epoch. Throws {@link BadInput} if the request has nothing
   * to choose among.
   */
  public Decision decide(
      Request request, long stamp, long epoch, Function<String, KeyState> loader, long now) {
    Options options = new Options(request.key(), request.arms());
    Prepared known = prepared.getIfPresent(options);
    if (known == null || known.stamp != stamp || known.epoch != epoch) {
      known = prepare(options, loader.apply(request.key()));
    }
    return draw(request, known.picker, "request", now);
  }

  public Decision decideOnUpdate(Weights weights, long now) {
    return draw(Request.of(weights.key()), weights.picker(seed), "update", now);
  }

  private Prepared prepare(Options options, KeyState state) {
    List<Choice> weighed = choices.of(state, options.arms);
    if (weighed.isEmpty()) {
      throw new BadInput(
          Reason.NO_CHOICES,
          "the key %s has no arms yet: name them in the request's arms or the model's decisions.arms"
              .formatted(BadInput.quote(state.key())));
    }

    Prepared fresh =
        new Prepared(state.stamp(), state.pool().epoch(), new Picker(seed, state.key(), weighed));
    prepared.put(options, fresh);
    return fresh;
  }

  private static Decision draw(Request request, Picker picker, String trigger, long now) {
    String id = request.id() != null ? request.id() : UUID.randomUUID().toString();
    Choice choice =
        request.stickyKey() != null ? picker.pickSticky(request.stickyKey()) : picker.pick(id);
    return new Decision(
        id,
        request.key(),
        Instant.ofEpochMilli(now),
        trigger,
        choice.choice(),
        picker.choices().indexOf(choice),
        choice.probability(),
        choice.value(),
        request.explain() ? picker.choices() : null);
  }
}
