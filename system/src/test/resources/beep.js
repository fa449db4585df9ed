// Finds when the page's video beeps, on the video's own clock, near the given time; -1 if it does not. The sound is timed
// by the samples that this clock also follows, so how fast the computer is does not matter.
// biome-ignore lint/correctness/noUnusedVariables: the test appends a call
async function hearBeep(near) {
  const video = document.querySelector('video');
  const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));
  const audio = new AudioContext();
  await audio.audioWorklet.addModule(URL.createObjectURL(new Blob([`
    registerProcessor('ear', class extends AudioWorkletProcessor {
      process([[samples]]) {
        if (samples?.some((sample) => Math.abs(sample) > 0.1)) this.port.postMessage(currentTime);
        return true;
      }
    });`], {type: 'text/javascript'})));
  const ear = new AudioWorkletNode(audio, 'ear');
  audio.createMediaElementSource(video).connect(ear).connect(audio.destination);

  // A busy computer may starve the decoder, which stops the video's clock and not the other. Such a hearing is made again.
  for (;;) {
    await new Promise((resolve) => {
      video.addEventListener('seeked', resolve, {once: true});
      video.currentTime = Math.max(0, near - 0.6);
    });
    await sleep(50);
    const from = audio.currentTime;
    let heard = null;
    ear.port.onmessage = ({data}) => { heard ??= data > from ? data : null; };
    const offsets = [];
    await video.play();
    while (video.currentTime < near + 0.3) {
      if (video.currentTime > near - 0.3) offsets.push(video.currentTime - audio.currentTime);
      await sleep(10);
    }
    video.pause();
    offsets.sort((a, b) => a - b);
    const quartile = (n) => offsets[Math.floor(n * offsets.length / 4)];
    if (offsets.length >= 8 && quartile(3) - quartile(1) < 0.015) {
      return heard === null ? -1 : heard + quartile(2);
    }
  }
}
