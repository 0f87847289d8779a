"""The web page, in Chromium, against `qa-ray serve`; and the HTML report, from a file."""

import json
import os
import shutil
from dataclasses import replace

import pytest
from hatchling.builders.wheel import WheelBuilder
from playwright.sync_api import expect, sync_playwright
from support import EXAMPLES, QA_RAY, ROOT, free_port, healthy_client, until_ctrl_c, wait_until

from qa_ray import web
from qa_ray.formats.corpora import read_corpus
from qa_ray.formats.writers.report import as_html

CHROMIUM = shutil.which(os.environ.get("CHROMIUM", "chromium")) or shutil.which("google-chrome")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE = 120_000  # milliseconds
KEY = "sésame"
MARKUP = "<img src=x onerror=alert(1)></script>"
STORY = (
    f"🌉🚧 The Tolbrook bridge will close on June 9 for repairs to its main cable. {MARKUP}\n\n"
    "Engineer Inés Calloway 👩‍🔧 said the repairs will cost $4 million. A free ferry will run until the bridge reopens."
)
SELECT = """(article, words) => {
    const start = article.textContent.lastIndexOf(words);
    const point = (offset) => {
        const nodes = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
        while (offset > nodes.nextNode().length) offset -= nodes.currentNode.length;
        return [nodes.currentNode, offset];
    };
    getSelection().setBaseAndExtent(...point(start), ...point(start + words.length));
}"""
TEXT_BEFORE = """(mark) => {
    const before = new Range();
    before.setStart(mark.parentNode, 0);
    before.setEndBefore(mark);
    return before.toString();
}"""


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no browser, so the web page is not tested: install Chromium, or name one in CHROMIUM")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture(scope="module")
def address(browser, pipeline):
    port = free_port()
    with until_ctrl_c([*QA_RAY, "serve", f"--port={port}"], QA_RAY_API_KEY=KEY) as process:
        healthy_client(port, process).close()
        yield f"http://127.0.0.1:{port}/"


@pytest.fixture
def tab(browser):
    """Fails its test if a script breaks or goes against the security policy."""
    faults = []
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
        yield tab
    assert not faults


@pytest.fixture
def page(tab, address):
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(address)
    with tab.expect_response(lambda response: response.url.endswith("openapi.json") and response.ok):
        give_key(tab, KEY)
    yield tab
    assert all(url.removeprefix("blob:").startswith(address) and "same" not in url for url in asked)


def give_key(page, key):
    expect(page.get_by_role("dialog")).to_be_visible()
    page.get_by_label("Key", exact=True).fill(key)
    page.keyboard.press("Enter")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def submit(page, text, pairs=2):
    page.get_by_label("Article", exact=True).fill(text)
    page.locator("#pairs-wanted").fill(str(pairs))
    button(page, "Summarize").click()


def digest_after(page, action):
    with page.expect_response("**/v1/summarize") as sent:
        action()
    expect(page.get_by_role("status")).to_contain_text("Done")
    return sent.value.json()


def exported(page, name):
    button(page, "Export").click()
    with page.expect_download() as download:
        page.locator("#formats").get_by_text(name, exact=True).click()
    return download.value.path()


def lit(within):
    """The start, in code points, and the text of what is lit."""
    mark = within.locator("mark")
    return len(mark.evaluate(TEXT_BEFORE)), mark.text_content()


def drop(page, name, content):
    make = "([name, text]) => { const data = new DataTransfer(); data.items.add(new File([text], name)); return data }"
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(make, [name, content])})


def test_the_page_loads_without_the_key_and_asks_until_it_is_right(tab, address):
    tab.goto(address)
    give_key(tab, "wrong")
    expect(tab.get_by_role("dialog")).to_contain_text("refused that key")
    button(tab, "Cancel").click()
    expect(tab.locator("#failure")).to_contain_text("only with its API key")
    submit(tab, "Too short.")
    give_key(tab, KEY)
    expect(tab.locator("#digest .notes")).to_contain_text("too short")
    expect(tab.get_by_text("No pairs. Select an answer")).to_be_visible()


def test_each_pair_lights_its_answer_in_the_heat_map_even_after_emoji(page):
    digest = digest_after(page, lambda: submit(page, STORY))
    assert page.get_by_label("Headline").text_content() == digest["headline"]
    assert len(digest["pairs"]) == 2
    start, end, _ = max(digest["attention"], key=lambda word: word[2])
    assert STORY[start:end] in page.locator('.heat[style*="1.00"]').all_text_contents()
    for pair in digest["pairs"]:
        button(page, pair["question"]).click()
        assert lit(page) == (pair["start"], pair["answer"])
    assert page.locator(".article-text").text_content() == STORY
    expect(page.locator("img")).to_have_count(0)


def test_corrections_outlast_a_new_count_and_are_exported_as_training_data(page):
    edited, deleted = digest_after(page, lambda: submit(page, STORY))["pairs"]
    page.get_by_label("Headline").fill("Bridge to close")
    button(page, f"Edit: {edited['question']}").click()
    page.get_by_label("Question", exact=True).fill(f"Who spoke? {MARKUP}")
    page.get_by_label("Answer, in").fill("Inés Galloway")
    button(page, "Save").click()
    expect(page.locator("[name=answer]:invalid")).to_be_visible()
    page.get_by_label("Answer, in").fill("inés  calloway 👩‍🔧")
    button(page, "Save").click()
    button(page, f"Delete: {deleted['question']}").click()
    button(page, "Undo").click()
    button(page, f"Delete: {deleted['question']}").click()
    page.locator(".article-text").evaluate(SELECT, " the bridge ")
    button(page, "Add a pair").click()
    page.keyboard.type("What reopens?\n")

    count = page.locator("#pairs-shown")
    more = digest_after(page, lambda: (count.fill("3"), count.press("Enter")))["pairs"]
    fresh = [pair for pair in more if pair["start"] not in (edited["start"], deleted["start"])]
    assert fresh
    (digest,) = read_corpus(shutil.copy(path := exported(page, "JSON"), path.with_suffix(".json")))
    assert (digest.text, digest.headline) == (STORY, "Bridge to close")
    assert {pair.question: (pair.start, pair.answer) for pair in digest.pairs} == {
        f"Who spoke? {MARKUP}": (STORY.index("Inés"), "Inés Calloway 👩‍🔧"),
        **{pair["question"]: (pair["start"], pair["answer"]) for pair in fresh},
        "What reopens?": (STORY.rindex("the bridge"), "the bridge"),
    }
    assert digest.pairs[-1].snippet == "A free ferry will run until the bridge reopens."
    assert "## What reopens?" in exported(page, "Markdown").read_text(encoding="utf-8")
    asked = json.loads(exported(page, "JSON-LD").read_bytes())["mainEntity"]
    assert [question["name"] for question in asked] == [pair.question for pair in digest.pairs]
    expect(page.locator("img")).to_have_count(0)


def test_the_keyboard_alone_is_enough(page):
    def press_on(target):
        for _ in range(40):
            if target.evaluate("(element) => element === document.activeElement"):
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        pytest.fail("Tab never reached it")

    page.locator("#text").focus()
    page.keyboard.insert_text(STORY)
    first, second, *_ = digest_after(page, lambda: page.keyboard.press("Control+Enter"))["pairs"]
    press_on(button(page, first["question"]))
    page.keyboard.press("ArrowDown")
    assert lit(page) == (second["start"], second["answer"])
    press_on(button(page, "Add a pair"))
    page.keyboard.type("What will cost $4 million?")
    page.keyboard.press("Tab")
    page.keyboard.type("repairs")
    press_on(page.get_by_role("button", name="Mention 1 of 2"))
    press_on(button(page, "Save"))
    expect(button(page, "What will cost $4 million?")).to_be_focused()
    assert lit(page) == (STORY.rindex("repairs"), "repairs")
    press_on(button(page, "Export"))
    with page.expect_download() as download:
        press_on(page.locator("[data-format=csv]"))
    assert "What will cost $4 million?" in download.value.path().read_text(encoding="utf-8")


def test_a_dropped_file_is_summarized_and_one_of_several_articles_offers_a_choice(page):
    page.locator("#pairs-wanted").fill("1")
    text = STORY.replace("\n", "\r\n")
    digest = digest_after(page, lambda: drop(page, "bridge.txt", text))
    assert (digest["id"], digest["text"]) == ("bridge.txt", page.locator(".article-text").text_content())
    page.locator("#file").set_input_files(EXAMPLES / "articles.jsonl")
    assert digest_after(page, page.get_by_role("button", name="Roadside flowers").click)["id"] == "bees"


def test_waiting_and_failure_show_and_lose_no_text(page):
    submit(page, " ")
    expect(page.locator("#failure")).to_contain_text("Paste an article")
    drop(page, "empty.txt", "")
    expect(page.locator("#failure")).to_contain_text("empty.txt")
    drop(page, "large.txt", "x" * 5_000_001)
    expect(page.locator("#failure")).to_contain_text("5 MB")
    submit(page, "word " * 50_001)
    expect(page.locator("#failure")).to_contain_text("250,000")
    held = []
    page.route("**/v1/summarize", lambda route: held.append(route))
    submit(page, STORY)
    expect(page.get_by_role("status")).to_contain_text("Reading")
    expect(page.locator(".waiting")).to_be_visible()
    wait_until(lambda: page.title() and held)  # any call lets Playwright hear of the request
    held[0].abort()
    expect(page.locator("#failure")).to_contain_text("cannot be reached")
    expect(page.get_by_label("Article", exact=True)).to_have_value(STORY)


def test_an_example_on_a_dark_phone_keeps_the_answer_and_its_pair_in_sight(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    fits = "document.documentElement.scrollWidth <= 360"
    assert page.evaluate(fits)
    page.locator("#pairs-wanted").fill("2")
    digest = digest_after(page, page.get_by_role("button", name="Electric ferries").click)
    last = button(page, max(digest["pairs"], key=lambda pair: pair["start"])["question"])
    last.click()
    expect(page.locator("mark")).to_be_in_viewport()
    expect(last).to_be_in_viewport()
    assert page.evaluate(fits)
    assert page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/g).every((part) => part < 64)")


def test_a_report_needs_no_other_file_and_lights_each_articles_answers(tab, tmp_path, pipeline, digests):
    story = pipeline.summarize("\n" + STORY.replace("\n", "\r\n").replace("🚧", "🚧\x00"), pairs=2, attention=True)
    shown = [digests[1], replace(story, headline=MARKUP)]
    (path := tmp_path / "report.html").write_text("".join(as_html(shown)), encoding="utf-8", newline="")
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(path.as_uri())
    button(tab, "Contents").click()
    tab.get_by_role("link", name=MARKUP).click()
    expect(tab.get_by_role("heading", name=MARKUP)).to_be_in_viewport()
    for digest, section in zip(shown, tab.locator(".digest").all(), strict=True):
        assert section.locator(".heat").count() > 0
        button(section, digest.pairs[-1].question).click()
        assert lit(section) == (digest.pairs[-1].start, digest.pairs[-1].answer)
    assert asked == [path.as_uri()]


def test_the_pages_examples_are_the_fiction_in_examples(articles):
    offered = json.loads((web.FOLDER / "examples.json").read_bytes()).values()
    assert [(example["title"], example["text"]) for example in offered] == [(a.title, a.text) for a in articles]


def test_the_wheel_holds_every_file_of_the_page():
    shipped = {file.path for file in WheelBuilder(str(ROOT)).recurse_included_files()}
    assert {str(path) for path in web.FOLDER.rglob("*.*") if path.suffix != ".pyc"} <= shipped
