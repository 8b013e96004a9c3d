#include "viewer/panels/ui_strings.h"

#include <fmt/core.h>

#include <map>

#include "assets/art.h"

namespace phalanx::viewer {
namespace {

const std::map<std::string_view, const char*>& Chinese() {
  static const std::map<std::string_view, const char*> words = {
      {"Menu", "菜单"},
      {"Resume", "继续"},
      {"Keys", "按键"},
      {"Network", "网络"},
      {"Inspector", "检视器"},
      {"Surrender", "投降"},
      {"Quit", "退出"},
      {"Close", "关闭"},
      {"Portraits", "头像"},
      {"Outline", "描边"},
      {"Shadow", "阴影"},
      {"Reflection", "倒影"},
      {"Auto", "自动"},
      {"Play", "播放"},
      {"Pause", "暂停"},
      {"No fog", "无迷雾"},
      {"Enter skips", "按回车跳过"},
      {"The sources have errors. Save a file to try again.", "源文件有错误。保存文件后将重试。"},
      {"Connecting", "正在连接"},
      {"Reconnecting", "正在重连"},
      {"Reconnected", "已重新连接"},
      {"Loading", "正在加载"},
      {"Waiting for players", "等待玩家"},
      {"Victory", "胜利"},
      {"Defeat", "失败"},
      {"Draw", "平局"},
      {"The match was stopped", "对局已中止"},
      {"No winner", "无胜者"},
      {"Loading figures", "正在加载模型"},
      {"Round trip", "往返延迟"},
      {"Bandwidth", "带宽"},
      {"Corrections", "校正"},
      {"Frames", "帧率"},
      {"Click an agent", "点击一个单位"},
      {"Agent", "单位"},
      {"Animation", "动画"},
      {"Sources", "位移源"},
      {"Tree trace", "行为树轨迹"},
      {"Motion matching", "动作匹配"},
      {"Columns", "数据列"},
      {"Pan, zoom", "平移、缩放"},
      {"Turn, tilt", "旋转、俯仰"},
      {"Arrows, wheel", "方向键、滚轮"},
      {"Q E, PgUp PgDn, middle drag", "Q E、PgUp PgDn、中键拖动"},
      {"Left click or drag; V", "左键点击或拖动；V"},
      {"Right click", "右键点击"},
      {"Right drag", "右键拖动"},
      {"Space, F, 1 to 6", "空格、F、1 至 6"},
      {"Chat, or skip a cutscene", "聊天或跳过过场动画"},
      {"Ping for the team, ready", "向队友发信号、准备"},
      {"Ready", "已准备"},
      {"Not ready", "未准备"},
      {"Team", "队伍"},
      {"All", "全体"},
      {"Chat is not available", "无法聊天"},
      {"Follow the hero", "跟随英雄"},
      {"Select; all", "选择；全选"},
      {"Move or attack", "移动或攻击"},
      {"Add or queue; attack on the way", "追加或排队；沿途攻击"},
      {"Attack, hold, stop, formation", "进攻、坚守、停止、阵型"},
      {"Form a line, from its left end", "从左端起列阵"},
      {"Fall back or patrol to the mouse", "后撤或巡逻至鼠标处"},
      {"Banners on or off", "显示或隐藏旗帜"},
      {"Aggressive", "进攻"},
      {"Defensive", "防御"},
      {"Hold fire", "停火"},
      {"Aggressive, defensive, hold fire", "进攻、防御、停火"},
      {"cannot afford", "资源不足"},
      {"cooling down", "冷却中"},
      {"missing prerequisite", "缺少前提"},
      {"limit reached", "已达上限"},
      {"queue full", "队列已满"},
      {"Turn what is being placed", "旋转正在放置的建筑"},
      {"Split, merge", "拆分、合并"},
      {"That order needs a match with rules = 2", "该命令需要 rules = 2 的对局"},
      {"Those squads cannot merge", "这些小队无法合并"},
      {"Steer the hero", "操控英雄"},
      {"Jump, dash, skills", "跳跃、冲刺、技能"},
      {"Show a skill's path, face the mouse", "显示技能路径、面向鼠标"},
      {"Auto-battle", "自动战斗"},
      {"Replay: pause, step, speed", "回放：暂停、步进、速度"},
      {"Replay: restart, fog", "回放：重播、迷雾"},
      {"Menu, network, inspector", "菜单、网络、检视器"}};
  return words;
}

}  // namespace

const char* UiString(const char* english, std::string_view language) {
  if (language.substr(0, language.find_first_of("-_")) != "zh") return english;
  const auto found = Chinese().find(english);
  return found != Chinese().end() ? found->second : english;
}

std::string AllUiStrings() {
  std::string all;
  for (const auto& [english, chinese] : Chinese()) all += chinese;
  return all;
}

std::string NameIn(const Art& art, std::string_view language, std::string_view table,
                   std::string_view name) {
  const std::string key = std::string(table) + "." + std::string(name);
  const std::string_view text = art.Translate(key, language);
  return std::string(text == key ? name : text);
}

std::string Thousands(uint32_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", Thousands(number / 1000), number % 1000);
}

}  // namespace phalanx::viewer
