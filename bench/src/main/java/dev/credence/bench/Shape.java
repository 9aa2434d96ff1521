package dev.credence.bench;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a producer writes an event. As in real traffic, no two are the same: fields are optional,
 * their order differs between versions of a producer, lists vary in length, and some text is
 * escaped or not ASCII.
 */
enum Shape {
  /** About 66 bytes, with a time and a user. */
  TIMED("") {
    @Override
    String write(String key, boolean success, long time, RandomGenerator random) {
      int variant = random.nextInt(100);
      String user =
          (variant == 0 ? "zoë" : variant == 1 ? "corp\\\\u" : "u") + random.nextInt(1_000_000);
      String more =
          variant % 20 == 2
              ? ",\"ref\":\"mail\""
              : variant % 30 == 3 ? ",\"tags\":" + numbers(random) : "";
      return variant >= 90
          ? "{\"time\":"
              + time
              + ",\"user\":\""
              + user
              + "\",\"key\":\""
              + key
              + "\",\"outcome\":"
              + success
              + more
              + "}"
          : "{\"key\":\""
              + key
              + "\",\"outcome\":"
              + success
              + ",\"time\":"
              + time
              + ",\"user\":\""
              + user
              + "\""
              + more
              + "}";
    }
  },

  /** A page view of about 500 bytes. */
  WIDE("fields: {key: /page/slot, time: ts}") {
    @Override
    String write(String key, boolean success, long time, RandomGenerator random) {
      return view("\"outcome\":" + success, key, time, random);
    }
  },

  /** Segment's track call, of about 700 bytes. */
  SEGMENT(
      "where: {type: track}, fields: {key: /properties/slot, outcome: /properties/clicked, time: timestamp}") {
    @Override
    String write(String key, boolean success, long time, RandomGenerator random) {
      Instant at = Instant.ofEpochMilli(time);
      return
"""
{"anonymousId":"%s","context":{"ip":"198.51.100.%d","library":{"name":"analytics.js","version":"next-1.%d.0"},"locale":"de-DE",%s\
"page":{"path":"/c/%d","referrer":"","search":"","title":"%s"},"userAgent":"%s"},"event":"Banner Viewed","integrations":{},"messageId":"ajs-next-%s",\
"originalTimestamp":"%s","properties":{"slot":"%s","clicked":%s,"position":%d,"products":[%s]},"receivedAt":"%s","timestamp":"%s","type":"track","userId":%s}\
"""
          .formatted(
              id(random),
              random.nextInt(256),
              random.nextInt(60, 80),
              random.nextInt(5) == 0
                  ? "\"campaign\":{\"source\":\"mail\",\"name\":\"spring\"},"
                  : "",
              random.nextInt(5000),
              any(TITLES, random),
              any(AGENTS, random),
              id(random),
              at,
              key,
              success,
              random.nextInt(9),
              list(
                  random.nextInt(4),
                  () ->
                      "{\"sku\":\"s"
                          + random.nextInt(9999)
                          + "\",\"price\":"
                          + random.nextInt(9999) / 100.0
                          + "}"),
              at.plusMillis(80),
              at,
              random.nextBoolean() ? "null" : "\"" + random.nextInt(1_000_000) + "\"");
    }
  },

  /**
   * Snowplow's enriched event as JSON, of about 1,000 bytes, many of whose fields are null in some
   * events.
   */
  SNOWPLOW(
      "fields: {key: /unstruct_event_com_acme_banner_1/slot, outcome: /unstruct_event_com_acme_banner_1/clicked, time: derived_tstamp}") {
    @Override
    String write(String key, boolean success, long time, RandomGenerator random) {
      String sparse =
          Stream.of(
                  "user_id",
                  "geo_country",
                  "geo_region",
                  "geo_city",
                  "geo_zipcode",
                  "page_referrer",
                  "page_urlquery",
                  "refr_medium",
                  "refr_source",
                  "refr_term",
                  "mkt_medium",
                  "mkt_source",
                  "mkt_term",
                  "mkt_campaign",
                  "se_category",
                  "se_action",
                  "se_label",
                  "tr_orderid",
                  "br_lang",
                  "os_timezone")
              .map(name ->
                  "\""
                      + name
                      + "\":"
                      + (random.nextInt(3) == 0 ? "\"v" + random.nextInt(9999) + "\"" : "null"))
              .collect(Collectors.joining(","));
      return
"""
{"app_id":"shop","platform":"web","collector_tstamp":"%s","event":"unstruct","event_id":"%s","v_tracker":"js-4.6.0","domain_sessionidx":%d,%s,"page_title":"%s","useragent":"%s",\
"contexts_com_snowplowanalytics_snowplow_web_page_1":[{"id":"%s"}],"unstruct_event_com_acme_banner_1":{"slot":"%s","clicked":%s},"derived_tstamp":"%s"}\
"""
          .formatted(
              Instant.ofEpochMilli(time + 50),
              id(random),
              random.nextInt(99),
              sparse,
              any(TITLES, random),
              any(AGENTS, random),
              id(random),
              key,
              success,
              Instant.ofEpochMilli(time));
    }
  },

  /** Debezium's insert into PostgreSQL, of about 450 bytes. */
  DEBEZIUM("envelope: debezium, fields: {key: line, outcome: defective, time: tested_at}") {
    @Override
    String write(String key, boolean success, long time, RandomGenerator random) {
      long position = random.nextLong(1L << 32);
      return
"""
{"before":null,"after":{"id":%d,"line":"%s","defective":%s,"tested_at":%d,"note":%s},"source":{"version":"3.7.1.Final","connector":"postgresql","name":"mes","ts_ms":%d,"snapshot":"false","db":"mes",\
"sequence":"[\\"%d\\",\\"%d\\"]","schema":"public","table":"parts","txId":%d,"lsn":%d,"xmin":null},"transaction":null,"op":"c","ts_ms":%d}\
"""
          .formatted(
              random.nextInt(Integer.MAX_VALUE),
              key,
              success,
              time * 1000 + random.nextInt(1000),
              random.nextInt(9) == 0 ? "\"" + any(TITLES, random) + "\"" : "null",
              time,
              position,
              position + 96,
              random.nextInt(1 << 24),
              position,
              time + 200);
    }
  },

  /** Each has fields of its own, in an order of its own. */
  SHAPELESS("") {
    @Override
    String write(String key, boolean success, long time, RandomGenerator random) {
      List<String> fields =
          new ArrayList<>(
              List.of("\"key\":\"" + key + "\"", "\"outcome\":" + success, "\"time\":" + time));
      for (int i = random.nextInt(2, 7); i > 0; i--) {
        fields.add(
            "\"f"
                + i
                + "_"
                + random.nextInt(50)
                + "\":"
                + (random.nextBoolean() ? "\"" + random.nextLong() + "\"" : numbers(random)));
      }
      Collections.shuffle(fields, new Random(random.nextLong()));
      return "{" + String.join(",", fields) + "}";
    }
  };

  private static final List<String> TITLES =
      List.of(
          "Spring collection",
          "New this week",
          "Shoes and boots",
          "Frühjahrsmode für Männer",
          "The \\\"Weekender\\\" bag",
          "Caf\\u00e9 chairs",
          "Outlet");
  private static final List<String> AGENTS =
      List.of(
          "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36",
          "Mozilla/5.0 (iPhone; CPU iPhone OS 19_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/19.1 Mobile/15E148 Safari/604.1",
          "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:150.0) Gecko/20100101 Firefox/150.0");

  /** What an input's settings must say of it. */
  final String mapping;

  Shape(String mapping) {
    this.mapping = mapping;
  }

  abstract String write(String key, boolean success, long time, RandomGenerator random);

  static String view(String own, String key, long time, RandomGenerator random) {
    int variant = random.nextInt(100);
    String page =
        "\"page\":{\"slot\":\""
            + key
            + "\",\"url\":\"https://shop.example/c/"
            + random.nextInt(5000)
            + "?ref=home\",\"title\":\""
            + any(TITLES, random)
            + "\"}";
    String user =
        "\"user\":{\"id\":"
            + (variant % 4 == 0 ? "null" : "\"u" + random.nextInt(1_000_000) + "\"")
            + ",\"session\":\""
            + Long.toHexString(random.nextLong())
            + "\",\"country\":\"DE\",\"returning\":"
            + random.nextBoolean()
            + ",\"segments\":"
            + numbers(random)
            + "}";
    String agent = "\"agent\":\"" + any(AGENTS, random) + "\"";
    String rest =
        "\"screen\":{\"width\":"
            + random.nextInt(360, 2560)
            + ",\"height\":"
            + random.nextInt(640, 1440)
            + ",\"ratio\":1.5},\"consent\":{\"ads\":"
            + random.nextBoolean()
            + ",\"stats\":true}"
            + (random.nextInt(3) == 0 ? "" : ",\"campaign\":\"spring\"");
    return variant >= 80
        ? "{\"ts\":"
            + time
            + ","
            + user
            + ","
            + agent
            + ",\"type\":\"view\","
            + page
            + ","
            + rest
            + ","
            + own
            + "}"
        : "{\"type\":\"view\","
            + own
            + ","
            + page
            + ",\"ts\":"
            + time
            + ","
            + user
            + ","
            + agent
            + ","
            + rest
            + "}";
  }

  static String id(RandomGenerator random) {
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }

  private static String numbers(RandomGenerator random) {
    return "[" + list(random.nextInt(6), () -> String.valueOf(random.nextInt(99))) + "]";
  }

  private static String list(int length, Supplier<String> item) {
    return Stream.generate(item).limit(length).collect(Collectors.joining(","));
  }

  private static String any(List<String> texts, RandomGenerator random) {
    return texts.get(random.nextInt(texts.size()));
  }
}
