package dev.credence.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.credence.internal.input.EventKind;
import dev.credence.internal.input.Layout;
import dev.credence.internal.input.Mapping;
import dev.credence.internal.spelling.Outcomes;
import dev.credence.internal.spelling.Times;
import dev.credence.internal.spelling.WholeNumbers;
import dev.credence.message.BadInput;
import dev.credence.message.Event;
import dev.credence.message.Observation;
import dev.credence.message.Reward;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventFileTest {
  private static final List<Event> CLEAN =
      List.of(Observation.of("é, b", true), Observation.of("c", false));

  static List<Event> read(byte[] file) throws IOException {
    return read(EventKind.OBSERVATIONS, file);
  }

  private static List<Event> rewards(String file) throws IOException {
    return read(EventKind.REWARDS, file.getBytes(UTF_8));
  }

  private static List<Event> read(EventKind kind, byte[] file) throws IOException {
    List<Event> events = new ArrayList<>();
    Times times = Times.inFile(null, "UTC", Instant.parse("2026-03-10T00:00:00Z"));
    new EventFile(
            new Mapping(
                kind,
                Map.of(),
                Map.of(),
                null,
                null,
                Outcomes.STANDARD,
                times,
                WholeNumbers.STANDARD,
                Layout.PLAIN,
                List.of()),
            UTF_8,
            null,
            List.of(),
            false)
        .read(
            new ByteArrayInputStream(file),
            new EventSink() {
              @Override
              public void event(Event event, long line) {
                events.add(event);
              }

              @Override
              public void bad(BadInput bad, long line) {
                throw new BadFile(line, bad.getMessage());
              }
            });
    return events;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "key,outcome\n\"é, b\",true\nc,false\n",
        "KEY;Outcome\r\né, b;TRUE\r\n;\r\n\r\nc;No",
        "key\toutcome\ré, b\t1.0\rc\t0\r",
        " key , outcome \n \"é, b\" , yes \n c , no ,\n",
        "sep=;\nLine 7, March\n# a \"comment\n\n;key;outcome\n0;é, b;1\n# another\n1;c;0\n",
        "key,outcome,note\n\"é, b\",1,\"two\nlines\"\nc,0,5\" bolt\n",
        "# exported\n{\"key\":\"é, b\",\"outcome\":true}\r\n\r\n  {\"key\":\"c\",\"outcome\":false}",
        "[\n {\"key\":\"é, b\",\n\"outcome\":true},\n {\"key\":\"c\",\"outcome\":false}\n]",
        "{\n\"key\":\"é, b\",\"outcome\":true\n}\n{\n\"key\":\"c\",\"outcome\":false}"
      })
  void aFileAsPeopleSaveItGivesTheCleanResult(String text) throws IOException {
    assertThat(read(text.getBytes(UTF_8))).isEqualTo(CLEAN);
    for (Charset charset : List.of(UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
      assertThat(read(("\uFEFF" + text).getBytes(charset))).isEqualTo(CLEAN);
    }
  }

  @Test
  void countsMayHaveSeparatorsThatAreNotAmbiguous() throws IOException {
    assertThat(read("key,successes,trials\nk,\"1,200\",1 000 000\n".getBytes(UTF_8)))
        .containsExactly(Observation.counted("k", 1200, 1_000_000));
    assertThat(read("key;successes;trials\nk;68,0;1.000.000\n".getBytes(UTF_8)))
        .containsExactly(Observation.counted("k", 68, 1_000_000));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          key,outcome~k,1~k,pass                     | line 3: the outcome "pass" .*--true-when.*
          key,outcome,time~k,1,01/02/2026            | line 2: .*day-first or month-first.*--time-format.*
          key,outcome,time~k,1,46082.5               | line 2: .*spreadsheet's day number.*
          key;successes;trials~k;1;1.000             | line 2: .*decimal or a thousands separator.*
          key,outcome~k,1~café,1                     | line 3: .*--encoding.*
          [~{"key":"café","outcome":1}]              | line 2: .*--encoding.*
          key,outcome,time~k,1,26030100              | line 2: the time "26030100" as an epoch number would be 1970.*yyMMddHH
          key,outcome,time~k,1,202603010000          | line 2: .*would be 1976.*--time-format.*
          key,outcome,time~k,1,260301000000          | line 2: .*would be 1978.*--time-format.*
          key,outcome,time~k,1,2026030100            | line 2: .*"2026030100" reads as 2034.*more than a day ahead.*
          key,outcome,time~k,1,2026-03-11T00:00:01Z  | line 2: .*more than a day ahead.*
          {"key":"k","outcome":1,"time":26030100}    | line 1: .*would be 1970.*
          Title~line,result~a,1                      | line 2: there is no column "key"; the columns are "line", "result".*--key-value.*
          key,successes~k,1                          | line 1: there is no column "trials".*
          key,outcome,Outcome ,outcome~k,1,1,0       | line 1: more than one column.*
          key,outcome~a,b,1                          | line 2: the row has more cells.*
          key,outcome,note~k,1,"open~k,1,x~k,1,x     | line 2: .*quote.*
          {"key":"k","outcome":1}~~{"key":"k"        | line 3: the value is not JSON.*
          """)
  void whatIsUnclearIsRefusedWithItsLineAndCause(String text, String message) {
    assertThatThrownBy(() -> read(text.replace('~', '\n').getBytes(StandardCharsets.ISO_8859_1)))
        .isInstanceOf(BadFile.class)
        .hasMessageMatching(message);
  }

  @Test
  void aTimeFormatIsStrictAndTakesTheZone() {
    Times dayFirst = new Times("dd/MM/yyyy HH:mm", "Europe/Paris");
    assertThat(dayFirst.read("19/07/2008 11:55")).isEqualTo("2008-07-19T09:55:00Z");
    assertThatThrownBy(() -> dayFirst.read("31/04/2008 11:55"))
        .hasMessageContaining("does not fit");
    assertThatThrownBy(() -> new Times("dd/MM/yyyy hh:mm", "UTC").read("19/07/2008 11:55"))
        .hasMessageContaining("no clear hour");
  }

  @Test
  void reversingAUsualWordSwitchesTheOthersOff() {
    Outcomes zeroIsADefect = new Outcomes(List.of("0"), List.of());
    assertThat(zeroIsADefect.read("0")).isTrue();
    assertThatThrownBy(() -> zeroIsADefect.read("1"))
        .hasMessageContaining("one of the listed words");
  }

  @Test
  void inAFileOfOneColumnOnlyAHashAndASpaceStartAComment() throws IOException {
    assertThat(rewards("trialId\n#1001\n# March\n1002\n"))
        .containsExactly(Reward.of("#1001"), Reward.of("1002"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"no", "n", "2"})
  void aRewardWhoseOutcomeIsNotTrueIsRefused(String outcome) {
    assertThatThrownBy(() -> rewards("trialId,outcome\na,yes\nb," + outcome))
        .hasMessageStartingWith("line 3");
  }

  /** Each file has the data rows 1 of 10 and 2 of 20, and the rest are totals. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "on,a,1,10~on,b,2,20~Total: Campaigns, --,3,30~Total: Account,,4,50",
        "Total,,3,30~on,a,1,10~on,b,2,20",
        "on,a,1,10~on,b,2,20~ --,Grand Total,--,--",
        "on,a,1,10~on,b,2,20~2026-03-01,Total: Account,7,70",
        "on,a,1,10~on,b,2,20~all,TOTAL,3,30",
        "East,a,1,10~East Total,,1,10~West,b,2,20~West Total,,2,20~Grand Total,,3,30",
        "on,a,1,10~on,b,2,20~Total - all campaigns,x,3,30",
        "on,a,1,10~on,b,2,20~Gesamt: Konto,,5,50~Total\u00a0: compte,,5,50",
        "on,Total Wine,1,10~on,Colgate Total,2,20",
        "Total Wine,a,1,10~on,b,2,20",
        "on,Total,3,30~on,a,1,10~on,b,2,20",
        "Total,a,1,10~Total,b,2,20",
        "on,a,1,10,Total: 3 scratches~on,b,2,20,ok~on,all,3,30,Total"
      })
  void rowsOfTotalsAreLeftOutAndNamesWithTheWordAreNot(String rows) throws IOException {
    assertThat(
            read(("status,key,successes,trials,note~" + rows).replace('~', '\n').getBytes(UTF_8)))
        .extracting(row -> ((Observation) row).successes() + "/" + ((Observation) row).trials())
        .containsExactly("1/10", "2/20");
  }

  @Test
  void aRequestsMisspeltColumnIsRefused() {
    assertThatThrownBy(() -> read(EventKind.REQUESTS, "key,arm\nk,a".getBytes(UTF_8)))
        .hasMessageContaining("did you mean arms?");
  }
}
