package dev.credence.internal.notify;

import dev.credence.internal.model.AlertRule;
import dev.credence.internal.model.Model;
import dev.credence.internal.output.Rates;
import dev.credence.message.Alert;
import dev.credence.message.Estimate;
import java.time.temporal.ChronoUnit;

/** An alert as one line for a chat, in the markup that Slack reads. */
final class AlertText {
  private AlertText() {}

  static String of(Alert alert, Model model) {
    String subject = code(alert.key()) + (alert.arm() == null ? "" : ", arm " + code(alert.arm()));
    String headline =
        "%s: %s on %s."
            .formatted(alert.isFiring() ? "Firing" : "Resolved", code(alert.alert()), subject);
    if (alert.mean() == null || alert.probability() == null) {
      return alert.isFiring() ? headline : headline + " Its counts or its rule are gone.";
    }
    double mean = alert.mean();
    String chance = Rates.chance(alert.probability()).replace(">", "over ").replace("<", "under ");
    String figures =
        model.alerts().stream()
            .filter(rule -> rule.name().equals(alert.alert()))
            .findAny()
            .map(rule -> figures(mean, chance, rule))
            .orElse("");
    return headline
        + figures
        + (alert.eventTime() == null
            ? ""
            : " Events up to " + alert.eventTime().truncatedTo(ChronoUnit.SECONDS) + ".");
  }

  private static String figures(double mean, String chance, AlertRule rule) {
    // The rate gets as many digits as tell it from the limit.
    Estimate.Interval between =
        new Estimate.Interval(1, Math.min(mean, rule.limit()), Math.max(mean, rule.limit()));
    return " The rate is about %s, and the probability that it is %s %s is %s."
        .formatted(
            Rates.format(mean, between),
            rule.above() ? "above" : "below",
            Rates.format(rule.limit(), new Estimate.Interval(1, rule.limit(), rule.limit())),
            chance);
  }

  /** Between backquotes a name cannot format, link or mention. */
  private static String code(String name) {
    return "`" + escape(name).replace('`', '\'').replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ") + "`";
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
