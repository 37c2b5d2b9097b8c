// The host of a handout's practice: versions come from the page, and the record stays in the browser.
(() => {
  const unsaved = []; // where storage is switched off or full
  function stored() {
    const record = course.load("practice");
    return Array.isArray(record) ? record.filter(Array.isArray) : [];
  }
  const topic = () => location.hash.slice(1);
  const open = byhandPractice({
    hasLessons: true,
    record: async () => [...stored(), ...unsaved],
    add(entry) {
      if (course.save("practice", [...stored(), entry])) return;
      unsaved.push(entry);
      document.querySelector(".kept").textContent = "This browser is not keeping your record.";
    },
    async version(skill, count) {
      const packed = new Blob([Uint8Array.from(atob(skill.versions), (byte) => byte.charCodeAt(0))]);
      const { shared, versions } = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
      const version = versions[count % versions.length];
      return { ...version, key: { ...version.key, ...shared } };
    },
    moved: (lesson) => history.replaceState(null, "", `#${lesson}`),
  }, topic());
  addEventListener("hashchange", () => open(topic()));
})();
