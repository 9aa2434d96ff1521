package dev.credence.internal.publish;

import dev.credence.internal.evidence.ArmState;
import dev.credence.internal.evidence.Belief;
import dev.credence.internal.evidence.Beliefs;
import dev.credence.internal.evidence.Estimator;
import dev.credence.internal.evidence.KeyState;
import dev.credence.internal.timeline.Past;
import dev.credence.internal.timeline.Resolution;
import dev.credence.internal.timeline.Step;
import dev.credence.message.Counts;
import dev.credence.message.Estimate;
import dev.credence.message.HistoryQuery;
import dev.credence.message.HistoryStep;
import dev.credence.posterior.Grid;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns an arm's timeline into the steps that a query asks for. */
public final class History {
  /** A chart of about this many steps fills a screen. */
  public static final int CHARTED_STEPS = 200;

  /**
   * Arms are drawn over each other, and with more steps than this their noise would hide which is
   * higher.
   */
  private static final int COMPARED_STEPS = 45;

  private static final int TREND_STEPS = 32;

  private final Estimator estimator = new Estimator(false);

  /**
   * Returns the steps of the arms that a query names, in order. Their posteriors are worked out as
   * they are taken.
   */
  public Stream<Supplier<HistoryStep>> of(KeyState state, HistoryQuery query) {
    return armsOf(state, query)
        .flatMap(arm -> steps(state, arm, query, belief -> underThePrior(state, belief)));
  }

  /**
   * The same for a chart, where each step has its {@linkplain StepRate#observed observed rate}.
   * Unless the query gives a length, each arm gets one that makes at most about so many steps.
   */
  public Stream<Supplier<HistoryStep>> forChart(KeyState state, HistoryQuery query, int most) {
    return armsOf(state, query)
        .flatMap(arm ->
            forChart(
                state,
                arm,
                datedSpans(state, arm),
                query,
                state.size() > 1 ? Math.min(most, COMPARED_STEPS) : most));
  }

  /** Returns an arm's recent past in a few steps. */
  public List<HistoryStep> trend(KeyState state, ArmState arm) {
    List<Span> kept = datedSpans(state, arm);
    HistoryQuery recent =
        new HistoryQuery(
            state.key(), null, ChartSteps.startOfTrend(kept, state.clock()), null, null);
    return forChart(state, arm, kept, recent, TREND_STEPS)
        .map(Supplier::get)
        .filter(step -> step.start() != null)
        .toList();
  }

  private Stream<Supplier<HistoryStep>> forChart(
      KeyState state, ArmState arm, List<Span> kept, HistoryQuery query, int most) {
    Duration length =
        query.step() != null
            ? query.step()
            : ChartSteps.lengthFor(
                kept.stream().filter(span -> overlaps(span, query)).toList(), most);
    // Sparse steps often have the same counts.
    Map<Counts, StepRate> observed = new HashMap<>();
    Grid grid = StepRate.gridOf(state.model());
    return steps(
        state,
        arm,
        query.withStep(length),
        belief ->
            observed.computeIfAbsent(
                belief.settled(),
                counts -> StepRate.observed(counts, grid, state.model().credibleMass())));
  }

  private static Stream<ArmState> armsOf(KeyState state, HistoryQuery query) {
    return state.arms().stream()
        .filter(arm -> query.arm() == null || arm.name().equals(query.arm()));
  }

  private static List<Span> datedSpans(KeyState state, ArmState arm) {
    return spans(state, arm, null).stream().filter(Span::isDated).toList();
  }

  private StepRate underThePrior(KeyState state, Belief belief) {
    Estimate estimate = estimator.of(state.model(), belief).estimate();
    return new StepRate(
        estimate.mean(), estimate.credibleInterval().low(), estimate.credibleInterval().high());
  }

  private static Stream<Supplier<HistoryStep>> steps(
      KeyState state, ArmState arm, HistoryQuery query, Function<Belief, StepRate> rateOf) {
    Beliefs.OfSteps beliefs = state.beliefs().ofSteps(arm);
    return spans(state, arm, query.step()).stream()
        .filter(span -> overlaps(span, query))
        .map(span ->
            () ->
                describe(
                    state,
                    arm,
                    span,
                    rateOf.apply(
                        beliefs.between(span.start(), span.end(), span.counts().counts()))));
  }

  private static List<Span> spans(KeyState state, ArmState arm, @Nullable Duration step) {
    Resolution kept = state.detail().timeline();
    Past past = arm.past(kept, state.clock());
    List<Span> spans = new ArrayList<>();
    for (Step counts : past.steps()) {
      Span span =
          new Span(
              kept.startOf(counts.time(), state.clock()),
              kept.endOf(counts.time(), state.clock()),
              counts,
              true);
      append(spans, step == null ? span : widen(span, step.toMillis()));
    }
    if (past.undated().trials() > 0) {
      prepend(
          spans,
          past.undated(),
          past.steps().isEmpty()
              ? Long.MAX_VALUE
              : kept.startOf(past.steps().getFirst().time(), state.clock()));
    }
    return spans;
  }

  /** Puts what the first release counted before the spans, whose first kept step has this start. */
  private static void prepend(List<Span> spans, Step undated, long firstStart) {
    Span oldest =
        new Span(Resolution.OLDEST, Math.min(undated.time() + 1, firstStart), undated, true);
    if (firstStart == Resolution.OLDEST) {
      Span sum = spans.removeFirst();
      oldest = new Span(Resolution.OLDEST, sum.end(), undated.plus(sum.counts()), true);
    }
    spans.addFirst(oldest);
    if (spans.size() > 1) {
      spans.set(1, startingNoEarlier(spans.get(1), oldest.end()));
    }
  }

  /**
   * Returns the step of the given length that holds a span. One that is kept more coarsely, or lies
   * across two, stays as it is.
   */
  private static Span widen(Span span, long length) {
    if (!span.isDated()) {
      return span;
    }
    long start = span.start() - Math.floorMod(span.start(), length);
    return span.end() <= start + length
        ? new Span(start, start + length, span.counts(), false)
        : span;
  }

  /** Adds a span, which either shares the last one's step or takes over where that ends. */
  private static void append(List<Span> spans, Span span) {
    if (spans.isEmpty()) {
      spans.add(span);
      return;
    }
    Span last = spans.removeLast();
    if (last.asKept() == span.asKept() && last.end() == span.end()) {
      spans.add(
          new Span(last.start(), last.end(), last.counts().plus(span.counts()), last.asKept()));
    } else {
      long between = last.asKept() ? last.end() : Math.min(last.end(), span.start());
      spans.add(new Span(last.start(), between, last.counts(), last.asKept()));
      spans.add(startingNoEarlier(span, between));
    }
  }

  private static Span startingNoEarlier(Span span, long time) {
    return new Span(Math.max(span.start(), time), span.end(), span.counts(), span.asKept());
  }

  private static boolean overlaps(Span span, HistoryQuery query) {
    return (query.from() == null || Instant.ofEpochMilli(span.end()).isAfter(query.from()))
        && (query.to() == null || Instant.ofEpochMilli(span.start()).isBefore(query.to()));
  }

  private static HistoryStep describe(KeyState state, ArmState arm, Span span, StepRate rate) {
    Step counts = span.counts();
    return new HistoryStep(
        state.key(),
        ArmState.visible(arm.name()),
        span.isDated() ? Instant.ofEpochMilli(span.start()) : null,
        Instant.ofEpochMilli(span.end()),
        counts.successes(),
        counts.trials(),
        rate.rate(),
        rate.low(),
        rate.high());
  }
}
