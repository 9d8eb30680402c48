// A Copy button. The setting that takes the download off Streamlit's tables takes its own away.

export default function mount({ data, parentElement }) {
  const button = parentElement.querySelector("button");
  button.textContent = data.label;
  button.onclick = () => {
    const fill = (event) => {
      event.clipboardData.setData("text/plain", data.text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill, { once: true });
    document.execCommand("copy"); // navigator.clipboard is missing on a class's plain HTTP
    button.textContent = data.done;
    setTimeout(() => button.replaceChildren(data.label), 1500);
  };
}
