package dev.mayfly.server.admin;

import io.netty.handler.codec.http.FullHttpResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;

/** A file of the page, kept in the jar. Only the listed ones are served. */
record Asset(String resource, String type) {
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
  private static final String SCRIPT = "text/javascript; charset=utf-8";
  private static final String STYLE = "text/css; charset=utf-8";

  static final Map<String, Asset> BY_PATH =
      Map.of(
          "/", new Asset("index.html", "text/html; charset=utf-8"),
          "/icon.svg", new Asset("icon.svg", "image/svg+xml"),
          "/page.css", new Asset("page.css", STYLE),
          "/page.js", new Asset("page.js", SCRIPT),
          "/charts.js", new Asset("charts.js", SCRIPT),
          "/tables.js", new Asset("tables.js", SCRIPT),
          "/format.js", new Asset("format.js", SCRIPT),
          "/uplot.css", new Asset(UPLOT + "uPlot.min.css", STYLE),
          "/uplot.js", new Asset(UPLOT + "uPlot.esm.js", SCRIPT));

  FullHttpResponse load() {
    try (InputStream content = Asset.class.getResourceAsStream(resource)) {
      return Responses.ok(type, Objects.requireNonNull(content, resource).readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
