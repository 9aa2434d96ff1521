package dev.credence.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files as ad platforms and spreadsheets export them. */
class ExportsTest {
  private static Cli analyze(String file, String flags) {
    return Cli.run(
        file.replace('~', '\n'), ("analyze - --print snapshots " + flags).strip().split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          key,successes,trials~k,10,100~k,,450~k, --,50         | --blank zero  | k 10/600
          key,successes,failures~k,10,~k,,450                   | --blank zero  | k 10/460
          {"key":"k","successes":null,"trials":5}               | --blank zero  | k 0/5
          key;successes;trials~k;3;10~k;;~;--;--                | ``            | k 3/10
          key;successes;trials~k;264;9,380~k;1.234;1.234.000,00 | ``            | k 1498/1243380
          key,successes,trials~k,"1,234.00","1,23,456"          | ``            | k 1234/123456
          key;successes;trials~k;2.000;9,000                    | --thousands , | k 2/9000
          key;successes;trials~k;2,000;9.000                    | --thousands . | k 2/9000
          a,successes,trials~x,1,5~y,,~z,2,7                            | --key-row     | 1 1/5, 3 2/7
          key,outcome,void~k,1,~k,0,no~k,1,yes                  | --retract void | k 0/1
          """)
  void reads(String file, String flags, String counts) {
    assertThat(
            analyze(file, flags).lines().stream()
                .map(line ->
                    line.path("key").asText()
                        + " "
                        + line.path("successes")
                        + "/"
                        + line.path("trials"))
                .collect(Collectors.joining(", ")))
        .isEqualTo(counts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          key,successes,trials~k,10,100~k,,450 | --skip-bad    | line 3: the count in "successes" is blank
          key;successes;trials~k;2;9,000       | --skip-bad    | --thousands
          key;successes;trials~k;2;9,380       | --thousands . | must be a whole number
          key,successes,trials~k,2.125,9000    | ``            | --thousands
                key,successes,trials~k,2.5,9          | ``            | must be a whole number
          key,successes,trials~k,2,            | --blank zero  | must be from 0 to trials
          """)
  void refuses(String file, String flags, String cause) {
    Cli run = analyze(file, flags);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          2026-03,             | --time a                       | 2026-03-01T00:00:00Z
          2 Mar 2026,          | --time a                       | 2026-03-02T00:00:00Z
                March 2026,           | --time a                       | 2026-03-01T00:00:00Z
          "Mon, Mar 2, 2026",  | --time a                       | 2026-03-02T00:00:00Z
          03/2026,             | --time a --time-format MM/yyyy | 2026-03-01T00:00:00Z
          2026-03-02,8:15      | --time a,b                     | 2026-03-02T08:15:00Z
          """)
  void readsTimes(String cells, String flags, String time) {
    assertThat(
            analyze("key,outcome,a,b~k,1," + cells, flags)
                .lines()
                .get(0)
                .path("eventTime")
                .asText())
        .isEqualTo(time);
  }
}
