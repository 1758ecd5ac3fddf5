"""The chat page, as a person finds their way around it."""

from playwright.sync_api import Page, expect


class Chat:
    def __init__(self, page: Page):
        self.page = page
        self.main = page.get_by_role("main")
        self.sidebar = page.get_by_role("navigation", name="Conversations")
        self.composer = page.get_by_role("textbox", name="Message", exact=True)
        self.editor = page.get_by_role("textbox", name="Edited message")
        self.chips = self.main.locator(".composer").get_by_role("listitem")
        self.rows = self.sidebar.get_by_role("listitem")
        self.questions = self.main.locator(".bubble")
        self.replies = self.main.get_by_role("article", name="Reply", exact=True)
        self.answers = self.replies.locator("> .markdown")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def send(self, text):
        self.composer.fill(text)
        self.composer.press("Enter")

    def edit(self, question):
        message = self.main.get_by_role("article").filter(has_text=question)
        message.get_by_role("button", name="Edit message").click()
        expect(self.editor).to_be_focused()

    def attach(self, files, index=-1):
        """Picks files, given as bytes by name, for the composer or for another box."""
        with self.page.expect_file_chooser() as choosing:
            self.button("Attach files").nth(index).click()
        choosing.value.set_files([{"name": name, "mimeType": "", "buffer": files[name]} for name in files])

    def start_new(self):
        self.sidebar.get_by_role("link", name="New chat").first.click()

    def choose(self, option, title):
        """From the menu of a row in the sidebar."""
        self.button(f"Options for {title}").click()
        self.button(option).click()

    def in_another_tab(self):
        page = self.page.context.new_page()
        page.goto(self.page.url)
        return Chat(page)

    def expect_finished(self, *answers):
        expect(self.answers).to_have_text(list(answers))
        expect(self.button("Stop")).to_have_count(0)
