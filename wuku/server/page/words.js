// All that the page says, in its two languages.

export const WORDS = {
  en: {
    tagline: "Facts out of Chinese text",
    otherLanguage: "中文",
    text: "Text",
    textHint: "Paste Chinese text here. Ctrl+Enter extracts.",
    title: "About",
    titleHint: "optional: what the text describes",
    example: "Example",
    extract: "Extract",
    spans: "Spans",
    infobox: "Infobox",
    entities: "Entities",
    confidence: "Confidence",
    threshold: "Least confidence",
    waiting: "What is found will appear here.",
    nothing: "Nothing was found.",
    working: "Reading…",
    tooLong: "The text is too long. The limit, in characters, is",
    busy: "The server is busy. Try again shortly.",
    unreachable: "The server cannot be reached.",
    failed: "The server could not read the text:",
  },
  zh: {
    tagline: "从中文文本中抽取事实",
    otherLanguage: "English",
    text: "文本",
    textHint: "在此粘贴中文文本，按 Ctrl+Enter 抽取。",
    title: "主题",
    titleHint: "可选：文本描述的对象",
    example: "示例",
    extract: "抽取",
    spans: "标注",
    infobox: "信息框",
    entities: "实体",
    confidence: "置信度",
    threshold: "最低置信度",
    waiting: "抽取结果将显示在这里。",
    nothing: "没有找到结果。",
    working: "正在抽取…",
    tooLong: "文本过长，字数上限为",
    busy: "服务器繁忙，请稍后重试。",
    unreachable: "无法连接服务器。",
    failed: "服务器未能处理该文本：",
  },
};

export const EXAMPLE =
  "运-20，绰号“鲲鹏”，是中国西安飞机工业集团研制的大型运输机。该机于2013年1月26日首飞，2016年7月服役，机长47米，" +
  "最大起飞重量220吨。\nC-17是美国麦道公司研制的战略运输机，于1991年9月15日首飞。";
