package dev.credence.engine;

import dev.credence.message.BadInput;
import dev.credence.message.Choice;
import dev.credence.message.Decision;
import dev.credence.message.Picker;
import dev.credence.message.Reason;
import dev.credence.message.Request;
import dev.credence.message.Weights;
import dev.credence.model.Rules;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers requests. A key's weights are worked out again only once the key has changed. */
final class Decider {
  private static final int MOST_CHOICES_REMEMBERED = 20_000;

  private record Question(String key, @Nullable List<String> arms) {}

  private record Prepared(long version, Picker picker) {}

  private final long seed;
  private final Choices choices;
  private final Map<Question, Prepared> prepared = new ConcurrentHashMap<>();
  private final AtomicInteger remembered = new AtomicInteger();

  Decider(Rules rules, Choices choices) {
    this.seed = rules.seed();
    this.choices = choices;
  }

  /** Throws {@link BadInput} if the request has nothing to choose among. */
  Decision decide(Request request, long version, Function<String, KeyState> loader, long now) {
    Question question = new Question(request.key(), request.arms());
    Prepared known = prepared.get(question);
    if (known == null || known.version != version) {
      known = prepare(question, loader.apply(request.key()));
    }
    return draw(request, known.picker, "request", now);
  }

  Decision decideOnUpdate(Weights weights, long now) {
    return draw(Request.of(weights.key()), weights.picker(seed), "update", now);
  }

  private Prepared prepare(Question question, KeyState state) {
    List<Choice> weighed = choices.of(state, question.arms);
    if (weighed.isEmpty()) {
      throw new BadInput(
          Reason.NO_CHOICES,
          "the key %s has no arms yet: name them in the request's arms or the model's decisions.arms"
              .formatted(BadInput.quote(state.key)));
    }
    if (remembered.addAndGet(weighed.size()) > MOST_CHOICES_REMEMBERED) {
      remembered.set(weighed.size());
      prepared.clear();
    }
    Prepared fresh = new Prepared(state.version, new Picker(seed, state.key, weighed));
    prepared.put(question, fresh);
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
