package dev.mayfly.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.server.doctor.Report;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;

/** Makes responses that a browser will neither keep, nor take for another type, nor add code to. */
final class Responses {
  private Responses() {}

  static FullHttpResponse text(HttpResponseStatus status, String line) {
    return of(status, "text/plain; charset=utf-8", (line + "\n").getBytes(UTF_8));
  }

  static FullHttpResponse json(Record value) {
    return ok("application/json", Report.JSON.toJson(value).getBytes(UTF_8));
  }

  static FullHttpResponse ok(String type, byte[] body) {
    return of(HttpResponseStatus.OK, type, body);
  }

  private static FullHttpResponse of(HttpResponseStatus status, String type, byte[] body) {
    var response =
        new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(body));
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, type)
        .set(HttpHeaderNames.CONTENT_LENGTH, body.length)
        .set(HttpHeaderNames.CACHE_CONTROL, "no-store")
        .set(HttpHeaderNames.CONTENT_SECURITY_POLICY, "default-src 'self'; frame-ancestors 'none'")
        .set("x-content-type-options", "nosniff");
    return response;
  }
}
