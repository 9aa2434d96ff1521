package dev.credence.internal.publish;

import dev.credence.message.HistoryStep;
import java.util.List;

/**
 * How an arm has been doing.
 *
 * @param alerts the names of those that are firing
 * @param trend its recent steps
 */
public record Course(List<String> alerts, List<HistoryStep> trend) {}
