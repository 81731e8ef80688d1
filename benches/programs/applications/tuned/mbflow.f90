! MBFLOW: multi-block 3-D Euler solver, Rusanov fluxes, implicit LU-SGS.
! Blocks are stacked in x and stored end to end in one long array.
module flowvars
  implicit none
  integer, parameter :: dp = kind(1.d0)
  real(dp), parameter :: gam = 1.4_dp, gm1 = gam - 1
  integer :: nblock, nstep
  integer, allocatable :: idm(:), jdm(:), kdm(:), ioff(:)
  real(dp), allocatable :: qall(:), rall(:), sall(:)
  real(dp) :: dt, h, qinf(5)
  logical :: timing
end module flowvars

module timers
  implicit none
  real :: tbeg(4) = 0, tsum(4) = 0
contains
  subroutine tstart(n)
    integer, intent(in) :: n
    call cpu_time(tbeg(n))
  end subroutine
  subroutine tstop(n)
    integer, intent(in) :: n
    real :: t
    call cpu_time(t)
    tsum(n) = tsum(n) + t - tbeg(n)
  end subroutine
end module timers

program mbflow
  use flowvars
  implicit none
  integer :: nb, it, np, l, m, na
  real(dp) :: res, resb
  na = command_argument_count()
  nblock = 1 + na
  nstep = 40
  timing = na > 3
  allocate(idm(nblock), jdm(nblock), kdm(nblock), ioff(nblock))
  np = 0
  do nb = 1, nblock
    idm(nb) = 56/nblock; jdm(nb) = 48 + na; kdm(nb) = 44 + na
    ioff(nb) = np
    np = np + (idm(nb)+2)*(jdm(nb)+2)*(kdm(nb)+2)
  end do
  allocate(qall(5*np), rall(5*np), sall(np))
  h = 1._dp/jdm(1)
  dt = 0.8_dp*h
  qinf = [1._dp, 0.5_dp, 0.05_dp, 0._dp, 1/(gam*gm1) + 0.12625_dp]
  do nb = 1, nblock
    call initq(idm(nb), jdm(nb), kdm(nb), sum(idm(1:nb-1)), qall(5*ioff(nb)+1))
  end do
  do it = 1, nstep
    do nb = 1, nblock - 1
      call patch(idm(nb), idm(nb+1), jdm(nb), kdm(nb), qall(5*ioff(nb)+1), qall(5*ioff(nb+1)+1))
    end do
    res = 0
    do nb = 1, nblock
      l = ioff(nb)
      call advance(idm(nb), jdm(nb), kdm(nb), qall(5*l+1), rall(5*l+1), sall(l+1), resb)
      res = res + resb
    end do
    if (mod(it, 8) == 0) print '(a,i4,es22.13)', ' step, residual', it, sqrt(res)
  end do
  do m = 1, 5
    print '(a,i2,es22.13)', ' norm of q', m, sqrt(sum(qall(m::5)**2))
  end do
end program mbflow

subroutine initq(ni, nj, nk, i0, q)
  use flowvars
  implicit none
  integer :: ni, nj, nk, i0, i, j, k
  real(dp) :: q(5,0:ni+1,0:nj+1,0:nk+1), r2
  !$omp parallel do private(r2)
  do k = 0, nk + 1
    do j = 0, nj + 1
      do i = 0, ni + 1
        r2 = ((i+i0)*h - 0.4_dp)**2 + (j*h - 0.5_dp)**2 + (k*h - 0.45_dp)**2
        q(:,i,j,k) = qinf*(1 + 0.4_dp*exp(-60*r2))
      end do
    end do
  end do
end subroutine initq

subroutine patch(na, nb, nj, nk, qa, qb)
  use flowvars, only: dp
  implicit none
  integer :: na, nb, nj, nk
  real(dp) :: qa(5,0:na+1,0:nj+1,0:nk+1), qb(5,0:nb+1,0:nj+1,0:nk+1)
  qa(:,na+1,:,:) = qb(:,1,:,:)
  qb(:,0,:,:) = qa(:,na,:,:)
end subroutine patch

subroutine advance(ni, nj, nk, q, r, s, res)
  use flowvars
  use timers
  implicit none
  integer :: ni, nj, nk, i, j, k
  real(dp) :: q(5,0:ni+1,0:nj+1,0:nk+1), r(5,0:ni+1,0:nj+1,0:nk+1)
  real(dp) :: s(0:ni+1,0:nj+1,0:nk+1), res
  if (timing) call tstart(1)
  call resid(ni, nj, nk, q, r, s)
  if (timing) call tstop(1)
  ! wavefronts of i-lines, k here being j + k
  if (timing) call tstart(2)
  !$omp parallel private(k)
  do k = 2, nj + nk
    call sweep(ni, nj, nk, k, 1, q, r, s)
  end do
  do k = nj + nk, 2, -1
    call sweep(ni, nj, nk, k, -1, q, r, s)
  end do
  !$omp end parallel
  if (timing) call tstop(2)
  res = 0
  !$omp parallel do reduction(+:res)
  do k = 1, nk
    do j = 1, nj
      do i = 1, ni
        q(:,i,j,k) = q(:,i,j,k) + r(:,i,j,k)
        res = res + r(1,i,j,k)**2
      end do
    end do
  end do
end subroutine advance

subroutine resid(ni, nj, nk, q, r, s)
  use flowvars
  implicit none
  integer :: ni, nj, nk, i, j, k
  real(dp) :: q(5,0:ni+1,0:nj+1,0:nk+1), r(5,0:ni+1,0:nj+1,0:nk+1)
  real(dp) :: s(0:ni+1,0:nj+1,0:nk+1), f(5), v2
  !$omp parallel private(f, v2, i, j, k)
  !$omp do
  do k = 0, nk + 1
    do j = 0, nj + 1
      do i = 0, ni + 1
        v2 = sum(q(2:4,i,j,k)**2)/q(1,i,j,k)**2
        s(i,j,k) = sqrt(v2) + sqrt(gam*gm1*(q(5,i,j,k)/q(1,i,j,k) - v2/2))
        r(:,i,j,k) = 0
      end do
    end do
  end do
  !$omp do
  do k = 1, nk
    do j = 1, nj
      do i = 0, ni
        call rusanov(1, q(1,i,j,k), q(1,i+1,j,k), max(s(i,j,k), s(i+1,j,k)), f)
        if (i > 0) r(:,i,j,k) = r(:,i,j,k) - f
        if (i < ni) r(:,i+1,j,k) = r(:,i+1,j,k) + f
      end do
    end do
    do j = 0, nj
      do i = 1, ni
        call rusanov(2, q(1,i,j,k), q(1,i,j+1,k), max(s(i,j,k), s(i,j+1,k)), f)
        if (j > 0) r(:,i,j,k) = r(:,i,j,k) - f
        if (j < nj) r(:,i,j+1,k) = r(:,i,j+1,k) + f
      end do
    end do
  end do
  do k = 0, nk
    !$omp do schedule(static)
    do j = 1, nj
      do i = 1, ni
        call rusanov(3, q(1,i,j,k), q(1,i,j,k+1), max(s(i,j,k), s(i,j,k+1)), f)
        if (k > 0) r(:,i,j,k) = r(:,i,j,k) - f
        if (k < nk) r(:,i,j,k+1) = r(:,i,j,k+1) + f
      end do
    end do
    !$omp end do nowait
  end do
  !$omp end parallel
end subroutine resid

subroutine rusanov(n, ql, qr, smax, f)
  use flowvars
  implicit none
  integer :: n
  real(dp) :: ql(5), qr(5), smax, f(5), pl, pr, ul, ur
  pl = gm1*(ql(5) - 0.5_dp*(ql(2)**2 + ql(3)**2 + ql(4)**2)/ql(1))
  pr = gm1*(qr(5) - 0.5_dp*(qr(2)**2 + qr(3)**2 + qr(4)**2)/qr(1))
  ul = ql(n+1)/ql(1)
  ur = qr(n+1)/qr(1)
  f = 0.5_dp*(ul*ql + ur*qr - smax*(qr - ql))
  f(n+1) = f(n+1) + 0.5_dp*(pl + pr)
  f(5) = f(5) + 0.5_dp*(pl*ul + pr*ur)
end subroutine rusanov

! lower (is = 1) or upper (is = -1) triangular solve
subroutine sweep(ni, nj, nk, jk, is, q, r, s)
  use flowvars
  implicit none
  integer :: ni, nj, nk, is, i, j, k
  integer :: jk
  real(dp) :: q(5,0:ni+1,0:nj+1,0:nk+1), r(5,0:ni+1,0:nj+1,0:nk+1)
  real(dp) :: s(0:ni+1,0:nj+1,0:nk+1), t(5), d
  !$omp do schedule(static)
  do j = max(1, jk - nk), min(nj, jk - 1)
    k = jk - j
    do i = merge(1, ni, is > 0), merge(ni, 1, is > 0), is
      t = 0
      call offdiag(1._dp*is, 0._dp, 0._dp, q(1,i-is,j,k), s(i-is,j,k), r(1,i-is,j,k), t)
      call offdiag(0._dp, 1._dp*is, 0._dp, q(1,i,j-is,k), s(i,j-is,k), r(1,i,j-is,k), t)
      call offdiag(0._dp, 0._dp, 1._dp*is, q(1,i,j,k-is), s(i,j,k-is), r(1,i,j,k-is), t)
      d = 1/(h/dt + 3*s(i,j,k))
      if (is > 0) then
        r(:,i,j,k) = d*(r(:,i,j,k) + t)
      else
        r(:,i,j,k) = r(:,i,j,k) + d*t
      end if
    end do
  end do
end subroutine sweep

subroutine offdiag(ex, ey, ez, q, s, dq, t)
  use flowvars
  implicit none
  real(dp) :: ex, ey, ez, q(5), s, dq(5), t(5), a(5,5), u, v, w, un, ph, ht
  integer :: m
  u = q(2)/q(1); v = q(3)/q(1); w = q(4)/q(1)
  un = u*ex + v*ey + w*ez
  ph = 0.5_dp*gm1*(u*u + v*v + w*w)
  ht = gam*q(5)/q(1) - ph
  a(1,1) = 0; a(1,2) = ex; a(1,3) = ey; a(1,4) = ez; a(1,5) = 0
  a(2,1) = ex*ph - u*un;     a(2,2) = un + (2 - gam)*u*ex
  a(2,3) = u*ey - gm1*v*ex;  a(2,4) = u*ez - gm1*w*ex;     a(2,5) = gm1*ex
  a(3,1) = ey*ph - v*un;     a(3,2) = v*ex - gm1*u*ey
  a(3,3) = un + (2 - gam)*v*ey; a(3,4) = v*ez - gm1*w*ey;  a(3,5) = gm1*ey
  a(4,1) = ez*ph - w*un;     a(4,2) = w*ex - gm1*u*ez
  a(4,3) = w*ey - gm1*v*ez;  a(4,4) = un + (2 - gam)*w*ez; a(4,5) = gm1*ez
  a(5,1) = un*(ph - ht);     a(5,2) = ht*ex - gm1*u*un
  a(5,3) = ht*ey - gm1*v*un; a(5,4) = ht*ez - gm1*w*un;    a(5,5) = gam*un
  do m = 1, 5
    t(m) = t(m) + 0.5_dp*(s*dq(m) + a(m,1)*dq(1) + a(m,2)*dq(2) + a(m,3)*dq(3) &
                          + a(m,4)*dq(4) + a(m,5)*dq(5))
  end do
end subroutine offdiag
