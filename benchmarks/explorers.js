// The milliseconds that each of `moves` moves of a control takes.
async (control, { moves, peer }) => {
  const nextFrame = () => new Promise(requestAnimationFrame);
  // A message sent while a frame is being made arrives once its style, layout and paint are done.
  const painted = () =>
    new Promise((done) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = done;
      port2.postMessage(null);
    });
  const newPicture = () =>
    new Promise((done) => {
      control.closest(".jp-Cell").addEventListener("load", done, { capture: true, once: true });
    });

  function move(forwards) {
    if (control.type === "range") {
      control.stepUp(forwards ? 1 : -1);
      control.dispatchEvent(new Event("input"));
    } else if (control.type === "button") {
      control.click();
    } else {
      const key = forwards ? "ArrowRight" : "ArrowLeft";
      control.dispatchEvent(new KeyboardEvent("keydown", { key }));
    }
  }

  const times = [];
  for (let count = 0; count < moves; count++) {
    await new Promise((done) => setTimeout(done, peer ? 200 : 20));
    await nextFrame();
    const start = performance.now();
    move(count % 2 === 0);
    await (peer ? newPicture() : painted());
    times.push(performance.now() - start);
  }
  return times;
}
