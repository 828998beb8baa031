"""MiniWoB++, by the protocol that BrowserGym follows."""
