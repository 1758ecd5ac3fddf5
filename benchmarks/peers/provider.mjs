/** Calls the scripted provider, and hands each token to `take` as a frame. */
export async function readFrames(prompt, take) {
  const body = JSON.stringify({ messages: [{ role: "user", content: prompt }] });
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, { method: "POST", body });
  const decoder = new TextDecoder();
  let unfinished = "";
  for await (const bytes of response.body) {
    const events = (unfinished + decoder.decode(bytes, { stream: true })).split("\n\n");
    unfinished = events.pop();
    for (const event of events) {
      const delta = event.startsWith("data: {") && JSON.parse(event.slice(6)).choices[0].delta.content;
      if (delta) take(JSON.stringify({ type: "text-delta", id: "t", delta }));
    }
  }
}
