package dev.mayfly.server.admin;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.timeout.IdleStateEvent;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One HTTP connection. It takes the next request only when the last response has left, so responses
 * keep their order and a visitor who does not read cannot pile them up.
 */
final class Visit extends SimpleChannelInboundHandler<FullHttpRequest> {
  private static final Logger LOG = LoggerFactory.getLogger(Visit.class);

  private final Site site;
  private final Executor workers;
  private boolean answering;

  Visit(Site site, Executor workers) {
    this.site = site;
    this.workers = workers;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    context.read();
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (!answering) {
      context.read();
    }
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
    answering = true;
    workers.execute(() -> send(context, answer(request)));
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof IdleStateEvent) {
      var _ = context.close();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("Closing an admin connection", cause);
    var _ = context.close();
  }

  private FullHttpResponse answer(HttpRequest request) {
    if (request.decoderResult().isFailure()) {
      FullHttpResponse refusal =
          Responses.text(HttpResponseStatus.BAD_REQUEST, "The request is malformed or too long.");
      HttpUtil.setKeepAlive(refusal, false);
      return refusal;
    }
    try {
      return site.answer(request);
    } catch (RuntimeException e) {
      LOG.warn("The admin port could not answer a request", e);
      return Responses.text(HttpResponseStatus.INTERNAL_SERVER_ERROR, "See the server's log.");
    }
  }

  private void send(ChannelHandlerContext context, FullHttpResponse response) {
    var _ =
        context
            .writeAndFlush(response)
            .addListener(
                _ -> {
                  answering = false;
                  context.read();
                });
  }
}
