#include "viewer/render/renderer.h"

#include <algorithm>
#include <cstddef>

#include "viewer/render/lighting.h"
#include "viewer/render/noise.h"

namespace phalanx::viewer {
namespace {

constexpr int kGrassVertices = 128 * 128 * 9;  // As in ground.glsl.
constexpr float kGrassSeenWithin = 24;

// It tiles, and each channel has finer grain than the last.
GlTexture MakeNoise() {
  constexpr int kSide = 256;
  std::vector<uint8_t> texels(size_t{kSide} * kSide * 4);
  for (uint32_t i = 0; i < texels.size(); ++i) {
    const glm::vec2 at = glm::vec2(i / 4 % kSide, i / 4 / kSide) / float{kSide};
    float sum = 0;
    for (uint32_t octave = 0; octave < 4; ++octave) {
      const uint32_t period = std::min(4U << (i % 4 + octave), 256U);
      sum += SmoothNoise(at * static_cast<float>(period), i % 4 * 4 + octave, period) /
             static_cast<float>(1 << octave);
    }
    texels[i] = static_cast<uint8_t>(sum / 1.875F * 255);
  }
  return MakeTexture(GL_RGBA8, {kSide, kSide}, texels.data(), GL_LINEAR_MIPMAP_NEAREST, GL_REPEAT);
}

}  // namespace

Renderer::Renderer(Quality quality) : quality_(quality), noise_(MakeNoise()) {
  const int side = quality == Quality::kHigh ? kShadowMapSide : 1;
  shadow_map_ = MakeTexture(GL_DEPTH_COMPONENT24, {side, side}, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glBindFramebuffer(GL_FRAMEBUFFER, *shadow_framebuffer_);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, *shadow_map_, 0);

  glBindVertexArray(*particle_array_);
  glBindBuffer(GL_ARRAY_BUFFER, *particle_buffer_);
  SetAttribute(0, 4, GL_FLOAT, sizeof(Particle), offsetof(Particle, position), 1);
  SetAttribute(1, 4, GL_FLOAT, sizeof(Particle), offsetof(Particle, tail), 1);
  SetAttribute(2, 4, GL_FLOAT, sizeof(Particle), offsetof(Particle, colour), 1);
}

SceneCamera Renderer::SceneCameraOf(const View& view) const {
  SceneCamera lens = view.ToSceneCamera();
  if (quality_ == Quality::kLow) lens.least_pixels = {24, 70, 140};
  return lens;
}

void Renderer::UpdateAssets(const Scene& scene) {
  if (std::exchange(map_version_, scene.map_version) != scene.map_version)
    landscape_.emplace(scene);
  landscape_->UpdateGates(scene);
  landscape_->UpdateStructures(scene);
  if (std::exchange(figures_version_, scene.figures_version) != scene.figures_version) {
    figures_.clear();
    for (const SceneFigure& figure : scene.figures) figures_.emplace_back(figure);
  }
  if (std::exchange(fog_version_, scene.fog.version) != scene.fog.version) {
    constexpr uint8_t kSeen = 255;
    const SceneFog& fog = scene.fog;
    fog_ = fog.columns == 0 ? MakeTexture(GL_R8, {1, 1}, &kSeen)
                            : MakeTexture(GL_R8, {fog.columns, fog.rows}, fog.seen.data());
  }
}

// Near batches come first, so that they hide the others before those are shaded.
void Renderer::UploadInstances(const Scene& scene) {
  batches_.clear();
  size_t total = 0;
  for (size_t level = kDrawLevels; level-- > 0;) {
    for (size_t figure = 0; figure < scene.figures.size(); ++figure) {
      const size_t count = scene.figures[figure].instances[level].size();
      if (count > 0) batches_.push_back({figure, static_cast<DrawLevel>(level), total, count});
      total += count;
    }
  }
  glBindBuffer(GL_ARRAY_BUFFER, *instances_);
  // A size that seldom changes lets the driver use its memory again.
  glBufferData(GL_ARRAY_BUFFER,
               static_cast<GLsizeiptr>(((total | 8191) + 1) * sizeof(AgentInstance)), nullptr,
               GL_STREAM_DRAW);
  for (const auto& [figure, level, first, count] : batches_) {
    glBufferSubData(GL_ARRAY_BUFFER, static_cast<GLintptr>(first * sizeof(AgentInstance)),
                    static_cast<GLsizeiptr>(count * sizeof(AgentInstance)),
                    scene.figures[figure].instances[static_cast<size_t>(level)].data());
  }
}

void Renderer::Prepare(const Scene& scene, const View& view, const TimelineFrame& frame,
                       std::span<const Particle> marks) {
  UpdateAssets(scene);
  UploadInstances(scene);
  particles_.assign(marks.begin(), marks.end());
  AddBattleParticles(scene, view, particles_);
  AddTimelineParticles(scene, frame, view, particles_);
  Fill(GL_ARRAY_BUFFER, particle_buffer_, particles_, GL_STREAM_DRAW);

  const bool high = quality_ == Quality::kHigh;
  const FrameBlock block = LightFrame(scene, view, frame.weather, high);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, *frame_block_);
  glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STREAM_DRAW);
  size_ = view.size();
  sees_grass_ = high && view.eye().z - GroundHeight(*scene.terrain, view.eye()) < kGrassSeenWithin;
}

void Renderer::DrawAgents(const GlProgram& meshes, const GlProgram& sprites, bool shadows) {
  for (const auto& [figure, level, first, count] : batches_) {
    if (level == DrawLevel::kSprite) {
      figures_[figure].DrawSprites(sprites, instances_, first, count);
    } else {
      figures_[figure].Bind(meshes, instances_, first);
      figures_[figure].Draw(shadows && level == DrawLevel::kMiddle ? DrawLevel::kFar : level,
                            count);
    }
    ++draw_calls_;
  }
}

void Renderer::DrawShadows() {
  BindTexture(Sampler::kShadow, 0);
  glBindFramebuffer(GL_FRAMEBUFFER, *shadow_framebuffer_);
  glViewport(0, 0, kShadowMapSide, kShadowMapSide);
  glClear(GL_DEPTH_BUFFER_BIT);
  DrawAgents(agent_shadow_, sprite_shadow_, true);
  prop_shadow_.Use();
  landscape_->DrawScenery();
  landscape_->DrawGates();
  landscape_->DrawStructures();
  draw_calls_ += landscape_->has_structures() ? 3 : 2;
}

void Renderer::DrawWorld() {
  BindTexture(Sampler::kShadow, *shadow_map_);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  DrawAgents(agent_, sprite_, false);
  prop_.Use();
  landscape_->DrawScenery();
  landscape_->DrawGates();
  landscape_->DrawStructures();
  ground_.Use();
  landscape_->DrawGround();

  glDisable(GL_CULL_FACE);
  glBindVertexArray(*no_attributes_);
  if (sees_grass_) {
    grass_.Use();
    glDrawArrays(GL_TRIANGLES, 0, kGrassVertices);
    ++draw_calls_;
  }
  sky_.Use();
  glDrawArrays(GL_TRIANGLES, 0, 3);

  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glDepthMask(GL_FALSE);
  particle_.Use();
  glBindVertexArray(*particle_array_);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(particles_.size()));
  glDepthMask(GL_TRUE);
  draw_calls_ += landscape_->has_structures() ? 6 : 5;
}

void Renderer::Draw(GLuint framebuffer) {
  draw_calls_ = 0;
  glDisable(GL_BLEND);
  glDisable(GL_SCISSOR_TEST);
  glEnable(GL_CULL_FACE);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  for (const Batch& batch : batches_) {
    GpuFigure& figure = figures_[batch.figure];
    if (batch.level != DrawLevel::kSprite || figure.has_sprites()) continue;
    figure.BakeSprites(sprite_bake_);
    ++draw_calls_;
  }
  const bool high = quality_ == Quality::kHigh;
  if (!resolved_ || resolved_->size() != size_) {
    resolved_.emplace(size_);
    if (high) multisampled_.emplace(size_, 1, std::min(GlLimit(GL_MAX_SAMPLES), 4));
  }
  BindTexture(Sampler::kNoise, *noise_);
  BindTexture(Sampler::kFog, *fog_);
  landscape_->BindTextures();
  if (high) DrawShadows();
  (high ? multisampled_ : resolved_)->Bind();
  DrawWorld();

  // Samples resolve only into the same format, and a window's may be another.
  const auto copy = [this](GLuint from, GLuint to) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, size_.width, size_.height, 0, 0, size_.width, size_.height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
  };
  if (high) copy(multisampled_->framebuffer(), resolved_->framebuffer());
  copy(resolved_->framebuffer(), framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

}  // namespace phalanx::viewer
