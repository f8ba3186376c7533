"""The page's layout: saved conversations at the side, and a tab for each kind of work."""

import gradio as gr

from assistant.web.background import Background
from assistant.web.chat_tab import ChatTab
from assistant.web.library_tab import LibraryTab
from assistant.web.queue_tab import QueueTab
from assistant.web.rendering import render
from assistant.web.settings_tab import OnlineSwitch, SettingsTab
from assistant.web.widgets import widget

WAITING_EVENTS = 200
IDLE_SECONDS = 0.025


def build_page(background: Background, signed_in: bool) -> gr.Blocks:
    with gr.Blocks(title="Postcheck", analytics_enabled=False, fill_width=True) as page:
        with gr.Row(elem_id="shell"):
            with gr.Column(elem_id="side"):
                widget("brand", render("brand"))
                conversations = widget("conversations", script="conversations")
                widget("library-badge", script="status")
            with gr.Column(elem_id="main"):
                widget("menu", render("menu"))
                with gr.Tabs(elem_id="tabs", overflow_behavior="wrap"):
                    with gr.Tab("Chat", id="chat", elem_id="chat-tab"):
                        widget("banner", script="status")
                        chat = ChatTab(background, conversations)
                        online = OnlineSwitch(background, signed_in, chat)
                    with gr.Tab("Queue", elem_id="queue-tab", render_children=True):
                        queue = QueueTab(background)
                    with gr.Tab("Library", elem_id="library-tab", render_children=True):
                        library = LibraryTab(background, chat)
                    with gr.Tab("Settings", elem_id="settings-tab", render_children=True):
                        settings = SettingsTab(background, signed_in, chat)
        for tab in (chat, online, queue, library, settings):
            tab.connect(page)
    page.queue(max_size=WAITING_EVENTS, api_open=False)
    # Gradio looks for events every millisecond, which would keep an idle laptop's fan on.
    page._queue.sleep_when_free = page._queue.progress_update_sleep_when_free = IDLE_SECONDS
    return page
